// The inside of the graph panel: shows the SVG, zooms and pans it, and reports clicks on blocks.

import type { FromView, ToView } from "../messages";

/** A new graph takes the width of the panel, but is never smaller than this: its text must stay readable. */
const SMALLEST_FIRST_SCALE = 1;
const ZOOM_STEP = 1.25;

const host = acquireVsCodeApi();
const element = (selector: string) => document.querySelector(selector) as HTMLElement;
const canvas = element("main");
const title = element("#name");
let scale = 1;

function send(message: FromView): void {
  host.postMessage(message);
}

/** The scales at which the graph would just fill the panel's width and its height. */
function fillingScales(): [number, number] {
  const box = canvas.querySelector("svg")?.viewBox.baseVal;
  return box ? [(canvas.clientWidth - 24) / box.width, (canvas.clientHeight - 24) / box.height] : [1, 1];
}

function zoom(to: number): void {
  const svg = canvas.querySelector("svg");
  if (svg) {
    const centreX = (canvas.scrollLeft + canvas.clientWidth / 2) / scale;
    const centreY = (canvas.scrollTop + canvas.clientHeight / 2) / scale;
    scale = Math.min(4, Math.max(0.01, to));
    svg.setAttribute("width", String(svg.viewBox.baseVal.width * scale));
    svg.setAttribute("height", String(svg.viewBox.baseVal.height * scale));
    canvas.scrollTo(centreX * scale - canvas.clientWidth / 2, centreY * scale - canvas.clientHeight / 2);
  }
}

function showGraph({ name, svg, blocks }: Extract<ToView, { kind: "graph" }>): void {
  const { scrollLeft, scrollTop } = canvas;
  const isRedraw = title.textContent === name;
  title.textContent = title.title = name;
  element("#notice").textContent = "";
  canvas.replaceChildren(new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
  // Graphviz's tooltips are only its own ids.
  canvas.querySelectorAll("title").forEach((tooltip) => tooltip.remove());
  for (const block of blocks) {
    const node = document.getElementById(block.id);
    node?.setAttribute("tabindex", "0");
    node?.setAttribute("role", "link");
    node?.setAttribute("aria-label", block.name);
    node?.addEventListener("click", () => send({ kind: "open", id: block.id }));
    node?.addEventListener("keydown", ({ key }) => key === "Enter" && send({ kind: "open", id: block.id }));
  }
  zoom(isRedraw ? scale : Math.max(SMALLEST_FIRST_SCALE, Math.min(1.2, fillingScales()[0])));
  canvas.scrollTo(isRedraw ? scrollLeft : 0, isRedraw ? scrollTop : 0);
}

function markCursor(id?: string): void {
  const before = canvas.querySelector(".cursor");
  const now = id === undefined ? null : document.getElementById(id);
  if (now !== before) {
    before?.classList.remove("cursor");
    now?.classList.add("cursor");
    now?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}

window.addEventListener("message", ({ data }: MessageEvent<ToView>) => {
  if (data.kind === "graph") {
    showGraph(data);
  } else if (data.kind === "cursor") {
    markCursor(data.id);
  } else {
    title.textContent = "";
    element("#notice").textContent = data.text;
    canvas.replaceChildren();
  }
});

element("#zoom-in").addEventListener("click", () => zoom(scale * ZOOM_STEP));
element("#zoom-out").addEventListener("click", () => zoom(scale / ZOOM_STEP));
element("#fit").addEventListener("click", () => zoom(Math.min(...fillingScales())));
canvas.addEventListener("wheel", (event) => {
  if (event.ctrlKey || event.metaKey) {
    event.preventDefault();
    zoom(scale * ZOOM_STEP ** (-event.deltaY / 100));
  }
});
canvas.addEventListener("pointermove", (event) => {
  if (event.buttons === 1 && !(event.target as Element).closest(".node")) {
    canvas.scrollBy(-event.movementX, -event.movementY);
  }
});
send({ kind: "ready" });
