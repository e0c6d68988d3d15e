// Shows a mark's title at once, on a tap and on focus, none of which a browser does by itself.

const tip = document.getElementById("tip");
/** The mark whose tip was opened by the keyboard. */
let focusedMark;

for (const title of document.querySelectorAll("svg title")) {
  title.parentNode.dataset.tip = title.textContent;
  title.parentNode.setAttribute("aria-label", title.textContent);
  title.remove();
}

function hideTip() {
  tip.hidden = true;
  focusedMark = undefined;
}

function showTip(mark, x, y) {
  tip.hidden = false;
  tip.textContent = mark.dataset.tip;
  tip.style.left = "0";
  const left = Math.min(x + 14, document.documentElement.clientWidth - tip.offsetWidth - 4);
  const above = y - tip.offsetHeight - 12;
  tip.style.left = `${Math.max(left, 0)}px`;
  tip.style.top = `${above > 0 ? above : y + 20}px`;
}

function showTipAtPointer({ target, clientX, clientY }) {
  const mark = target.closest("[data-tip]");
  hideTip();
  if (mark) showTip(mark, clientX, clientY);
}

function showTipAtFocus(mark) {
  const box = mark.getBoundingClientRect();
  focusedMark = mark;
  showTip(mark, box.x + box.width / 2, box.y);
}

/** Makes a chart one stop for the Tab key, within which the arrows move from mark to mark. */
function reachByKeys(figure) {
  const marks = [...figure.querySelectorAll("[data-tip]:not(.piece, .zone)")];
  const row = figure.querySelector(".grid > svg")?.childElementCount ?? 1;
  const strides = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -row, ArrowDown: row };
  const stopAt = (chosen) => marks.forEach((mark) => (mark.tabIndex = mark === chosen ? 0 : -1));
  for (const mark of marks) mark.setAttribute("role", "img");
  stopAt(marks[0]);
  figure.addEventListener("focusin", ({ target }) => {
    if (!marks.includes(target)) return;
    stopAt(target);
    if (target.matches(":focus-visible")) showTipAtFocus(target);
  });
  figure.addEventListener("focusout", () => focusedMark && hideTip());
  figure.addEventListener("keydown", (key) => {
    const place = marks.indexOf(key.target);
    const next = { Home: 0, End: marks.length - 1 }[key.key] ?? place + strides[key.key];
    if (place < 0 || !Number.isInteger(next) || key.altKey || key.ctrlKey || key.metaKey) return;
    key.preventDefault();
    const mark = marks[next] ?? key.target;
    mark.focus();
    showTipAtFocus(mark);
  });
}

document.querySelectorAll("figure").forEach(reachByKeys);
document.body.addEventListener("pointermove", showTipAtPointer);
document.body.addEventListener("pointerdown", showTipAtPointer);
document.addEventListener("keydown", ({ key }) => key === "Escape" && hideTip());
document.addEventListener("scroll", () => (focusedMark ? showTipAtFocus(focusedMark) : hideTip()));
