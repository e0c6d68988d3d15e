// A viewer's controls and the story beside its table.

const KEYS = {
  " ": "play",
  ArrowLeft: "back",
  ArrowRight: "forward",
  PageUp: "lastTurn",
  PageDown: "nextTurn",
  Home: "first",
  End: "last",
};

function element(name, className, text) {
  return Object.assign(document.createElement(name), { className, textContent: text });
}

class Viewer {
  constructor(root) {
    this.part = (selector) => root.querySelector(selector);
    this.reels = [...root.querySelectorAll(".reel")];
    this.slider = this.part(".scrub");
    this.part(".close").addEventListener("change", () => this.show(this.place));
    this.part(".choice").addEventListener("change", () => this.load());
    this.slider.addEventListener("input", () => this.seek(this.slider.valueAsNumber));
    root.addEventListener("click", ({ target }) => {
      const { act, step } = target.closest("[data-act], [data-step]")?.dataset ?? {};
      if (act) this[act]();
      if (step) this.seek(Number(step));
    });
    root.hidden = false;
    this.load();
  }

  /** Space is left to a focused control. A menu also keeps the up and down arrows, which are not among the keys. */
  press(key) {
    const isTaken = key.key === " " && key.target.matches("button, select, .close");
    if (isTaken || key.altKey || key.ctrlKey || key.metaKey || !Object.hasOwn(KEYS, key.key)) return;
    key.preventDefault();
    this[KEYS[key.key]]();
  }

  /** Opens the chosen game at the end of its set-up. */
  load() {
    this.reel = this.reels[this.part(".choice").selectedIndex];
    for (const reel of this.reels) reel.hidden = reel !== this.reel;
    this.game = readGame(JSON.parse(this.reel.querySelector("script").textContent));
    const { steps } = this.game;
    this.turnStarts = [...steps.keys()].filter((place) => !place || !isSameTurn(steps[place - 1], steps[place]));
    this.slider.max = steps.length - 1;
    const line = (step, place) => {
      const isHeading = this.turnStarts.includes(place) && !/\n|^ /.test(step.text);
      const item = element("li", isHeading ? `heading ${sideOf(step)}` : "", step.text.replace(/^ {2}/gm, ""));
      item.dataset.step = place;
      return item;
    };
    this.part(".log").replaceChildren(...steps.map(line));
    drawSymbols(this.part(".symbols"), this.game);
    this.seek((this.turnStarts[1] ?? 1) - 1);
  }

  back() { this.seek(this.place - 1); }
  forward() { this.seek(this.place + 1); }
  first() { this.seek(0); }
  last() { this.seek(Infinity); }
  lastTurn() { this.seek(this.turnStarts.findLast((start) => start < this.place) ?? 0); }
  nextTurn() { this.seek(this.turnStarts.find((start) => start > this.place) ?? Infinity); }

  get pace() { return Number(this.part(".pace").value); }
  get isOver() { return this.place === this.game.steps.length - 1; }

  play() {
    if (this.timer) return this.pause();
    const advance = () => {
      this.show(this.isOver ? 0 : this.place + 1);
      this.timer = setTimeout(advance, this.pace);
      if (this.isOver) this.pause();
    };
    this.part("[data-act=play]").textContent = "Pause";
    advance();
  }

  pause() {
    this.timer = clearTimeout(this.timer);
    this.part("[data-act=play]").textContent = "Play";
  }

  seek(place) {
    this.pause();
    this.show(Math.max(0, Math.min(place, this.game.steps.length - 1)));
  }

  show(place) {
    const glides = place === this.place + 1 && !matchMedia("(prefers-reduced-motion)").matches;
    this.slider.value = this.place = place;
    hideTip();
    const layer = this.reel.querySelector(".actors");
    if (layer) {
      drawStep(layer, this.game, place, glides ? Math.min(this.pace * 0.8, 500) : 0);
      frameBoard(layer.parentNode, this.game, place, this.part(".close").checked);
    }
    this.tell(this.game.steps[place]);
  }

  tell(step) {
    const { turn, side, scene } = step;
    const when = this.isOver ? "The end" : turn ? `Turn ${turn}, ${side}` : "Set-up";
    const count = element("small", "", `step ${this.place + 1} of ${this.game.steps.length}`);
    this.part(".clock").replaceChildren(when, count);

    const force = (side) => {
      const [count, warband] = [headCount(scene, side), this.game.start[side]];
      return count ? [element("li", side, `${warband ? `${side} (${warband})` : side}: ${count}`)] : [];
    };
    this.part(".forces").replaceChildren(...SIDES.flatMap(force));

    const die = ([roll, words]) => {
      const item = element("li", "", words);
      item.prepend(element("b", "", roll));
      return item;
    };
    this.part(".dice").replaceChildren(...diceOf(step).map(die));

    const log = this.part(".log");
    log.querySelector(".now")?.classList.remove("now");
    const line = log.children[this.place];
    line.classList.add("now");
    log.scrollTop = Math.min(line.offsetTop, line.offsetTop + line.offsetHeight - log.clientHeight * 0.7);
  }
}

// On a replay's own page the keys work wherever the focus is; in a report they would take scrolling away.
for (const root of document.querySelectorAll(".viewer")) {
  const viewer = new Viewer(root);
  const isAlone = document.querySelectorAll("figure").length === 1;
  (isAlone ? document.body : root).addEventListener("keydown", (key) => viewer.press(key));
}
