// Shows a mark's title at once, and on a tap, neither of which a browser does by itself.

const tip = document.getElementById("tip");

for (const title of document.querySelectorAll("svg title")) {
  title.parentNode.dataset.tip = title.textContent;
  title.parentNode.setAttribute("aria-label", title.textContent);
  title.remove();
}

function showTip(pointer) {
  const mark = pointer.target.closest("[data-tip]");
  tip.hidden = !mark;
  if (!mark) return;
  tip.textContent = mark.dataset.tip;
  tip.style.left = "0";
  const left = Math.min(pointer.clientX + 14, document.documentElement.clientWidth - tip.offsetWidth - 4);
  const above = pointer.clientY - tip.offsetHeight - 12;
  tip.style.left = `${Math.max(left, 0)}px`;
  tip.style.top = `${above > 0 ? above : pointer.clientY + 20}px`;
}

document.body.addEventListener("pointermove", showTip);
document.body.addEventListener("pointerdown", showTip);
document.addEventListener("scroll", () => (tip.hidden = true));
