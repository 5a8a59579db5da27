// A plan's picture, in a frame that scrolls and zooms.

import { markOrigin } from "./editor.js";

// A picture opens shrunk to its frame's width, if it can then still be read.
// A phone is held closer, and its screen is finer.
const leastScale = matchMedia("(max-width: 720px)").matches ? 0.68 : 0.85;
const zoomStep = 1.5;
const [minScale, maxScale] = [0.01, 3];

export class Picture {
  constructor(section) {
    this.section = section;
    this.frame = section.querySelector(".picture");
    section.querySelector(".in").onclick = () => this.zoom(this.scale * zoomStep);
    section.querySelector(".out").onclick = () => this.zoom(this.scale / zoomStep);
    section.querySelector(".fit").onclick = () => this.fit();
    section.querySelector(".zoom").onclick = () => (this.zoomed = true);
  }

  // The SVG is parsed as XML, so nothing in it can run.
  show({ svg, boxes, refusal }) {
    // A picture that its reader has zoomed keeps its view for as long as it shows the same plan.
    const plan = JSON.stringify(boxes?.map(({ round, start, end }) => [round, start, end]));
    if (plan !== this.plan) this.zoomed = false;
    this.plan = plan;
    this.view = [this.frame.scrollLeft, this.frame.scrollTop];

    const size = this.section.querySelector(".size");
    this.section.querySelector(".zoom").hidden = !svg;
    this.svg = svg && new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    if (!svg) {
      size.textContent = "refused";
      this.section.style.minWidth = "";
      return this.frame.replaceChildren(Object.assign(document.createElement("p"), { className: "refusal", textContent: refusal }));
    }
    [this.width, this.height] = ["width", "height"].map((name) => Number(this.svg.getAttribute(name)));
    size.textContent = this.svg.getAttribute("aria-label");
    this.section.style.minWidth = `min(${this.width * leastScale + 30}px, 100%)`;
    this.frame.replaceChildren(this.svg);

    this.frame.onpointerleave = () => markOrigin();
    this.frame.onpointerover = ({ target }) => {
      const name = target.closest("[data-node]")?.dataset.node;
      markOrigin(boxes?.find((_, task) => `t${task}` === name));
    };
  }

  // Shows the same plan with what became of each task, and brings a failure or else the answer into view.
  fillIn(drawing) {
    this.show(drawing);
    this.open();
    for (const [task, { state }] of drawing.boxes.entries()) this.light(task, state);
    this.centre(this.frame.querySelector('.task[data-state="failed"]') ?? [...this.frame.querySelectorAll(".task.chain")].at(-1));
  }

  // Sizes a new picture, once the page has given its frame a width, and shows where its longest chain starts.
  open() {
    if (!this.svg) return;
    if (this.zoomed) {
      this.zoom(this.scale);
      return this.frame.scrollTo(...this.view);
    }
    const fitting = this.frame.clientWidth / this.width;
    this.zoom(fitting >= leastScale ? Math.min(1, fitting) : 1);
    this.centre(this.svg.querySelector(".task.chain"));
  }

  // Stops the picture from pointing into a source that has changed since.
  detach() {
    this.frame.onpointerover = this.frame.onpointerleave = null;
  }

  fit() {
    const height = parseFloat(getComputedStyle(this.frame).maxHeight);
    this.zoom(Math.min(1, this.frame.clientWidth / this.width, height / this.height));
  }

  // Keeps the same point of the picture in the middle of the frame.
  zoom(scale) {
    const { frame } = this;
    const x = (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth;
    const y = (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight;
    this.scale = Math.min(Math.max(scale, minScale), maxScale);
    this.svg.style.width = `${Math.floor(this.width * this.scale)}px`;
    frame.scrollTo(x * frame.scrollWidth - frame.clientWidth / 2, y * frame.scrollHeight - frame.clientHeight / 2);
  }

  centre(part) {
    const [inner, outer] = [part, this.frame].map((element) => element.getBoundingClientRect());
    this.frame.scrollBy((inner.left + inner.right - outer.left - outer.right) / 2, (inner.top + inner.bottom - outer.top - outer.bottom) / 2);
  }

  // Shows a task's state on its box and its arrows, if it has a box of its own.
  light(task, state) {
    for (const part of this.frame.querySelectorAll(`[data-node="t${task}"], [data-from="t${task}"]`)) part.dataset.state = state;
  }

  // Keeps the running round in view.
  follow() {
    const running = this.frame.querySelector('.task.chain[data-state="executing"]');
    if (running) this.centre(running);
  }
}
