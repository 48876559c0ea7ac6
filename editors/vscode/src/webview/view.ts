// The inside of the graph panel: shows the SVG, zooms and pans it, and reports clicks on blocks.

import type { FromView, ToView } from "../messages";

/** Below this the instructions cannot be read, and the graph is drawn as an outline. */
const READABLE_SCALE = 0.7;
const ZOOM_STEP = 1.25;
const MARGIN = 12;
/** The size of a block's name in an outline, in pixels on the screen. */
const [SMALLEST_NAME, LARGEST_NAME] = [7, 13];

const host = acquireVsCodeApi();
const element = (selector: string) => document.querySelector(selector) as HTMLElement;
const canvas = element("main");
const title = element("#name");
let scale = 1;
let shownName = "";
let entry: Element | null = null;
/** Each with the largest size that its block has room for, in the graph's units. */
let names: { text: SVGTextElement; room: number }[] = [];
/** Whether the user has chosen the scale. Until then it follows the current block and the size of the panel. */
let zoomedByHand = false;

function send(message: FromView): void {
  host.postMessage(message);
}

/** The scales at which the graph would just fill the panel's width and its height. */
function fillingScales(): [number, number] {
  const box = canvas.querySelector("svg")?.viewBox.baseVal;
  const [width, height] = [canvas.clientWidth - 2 * MARGIN, canvas.clientHeight - 2 * MARGIN];
  return box ? [width / box.width, height / box.height] : [1, 1];
}

function zoom(to: number): void {
  const svg = canvas.querySelector("svg");
  if (svg) {
    const centreX = (canvas.scrollLeft + canvas.clientWidth / 2) / scale;
    const centreY = (canvas.scrollTop + canvas.clientHeight / 2) / scale;
    scale = Math.min(4, Math.max(Math.min(0.1, ...fillingScales()), to));
    svg.classList.toggle("outline", scale < READABLE_SCALE);
    for (const { text, room } of names) {
      text.setAttribute("font-size", String(Math.min(room, LARGEST_NAME / scale)));
      text.classList.toggle("legible", room * scale >= SMALLEST_NAME);
    }
    svg.setAttribute("width", String(svg.viewBox.baseVal.width * scale));
    svg.setAttribute("height", String(svg.viewBox.baseVal.height * scale));
    canvas.scrollTo(centreX * scale - canvas.clientWidth / 2, centreY * scale - canvas.clientHeight / 2);
  }
}

/** How far to scroll to see `start` to `end` in a view of `size`: to the middle, or to the start of what is too long. */
function scrollFor(start: number, end: number, size: number): number {
  return start >= 0 && end <= size ? 0 : start - Math.max(MARGIN, (size - (end - start)) / 2);
}

function currentBlock(): Element | null {
  return canvas.querySelector(".cursor") ?? entry;
}

function reveal(block: Element | null): void {
  if (block) {
    const [box, { x, y }] = [block.getBoundingClientRect(), canvas.getBoundingClientRect()];
    const across = scrollFor(box.left - x, box.right - x, canvas.clientWidth);
    canvas.scrollBy(across, scrollFor(box.top - y, box.bottom - y, canvas.clientHeight));
  }
}

/** Takes the panel's width where the whole graph is readable at that, and otherwise makes room for the one block. */
function focusOn(block: Element | null): void {
  if (block instanceof SVGGraphicsElement) {
    const fitting = (canvas.clientWidth - 2 * MARGIN) / block.getBBox().width;
    zoom(Math.max(READABLE_SCALE, Math.min(1, fitting), Math.min(1.2, fillingScales()[0])));
    reveal(block);
    zoomedByHand = false;
  }
}

function addName(node: Element, name: string, box: DOMRect): void {
  const text = node.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "text"));
  text.textContent = name;
  text.classList.add("name");
  text.setAttribute("x", String(box.x + box.width / 2));
  text.setAttribute("y", String(box.y + box.height / 2));
  names.push({ text, room: Math.min(box.height * 0.9, box.width / (0.65 * name.length)) });
}

function showGraph(graph: Extract<ToView, { kind: "graph" }>): void {
  const { scrollLeft, scrollTop } = canvas;
  const isRedraw = shownName === graph.name;
  shownName = graph.name;
  title.textContent = graph.title;
  title.title = [...new Set([graph.title, graph.name])].join("\n");
  element("#notice").textContent = "";
  canvas.replaceChildren(new DOMParser().parseFromString(graph.svg, "image/svg+xml").documentElement);
  // Graphviz's tooltips are only its own ids.
  canvas.querySelectorAll(":not(.node) > title").forEach((tooltip) => tooltip.remove());
  // All are measured before any changes, so that the page is laid out once.
  const nodes = graph.blocks.flatMap((block) => {
    const node = document.getElementById(block.id);
    return node instanceof SVGGraphicsElement ? [{ ...block, node, box: node.getBBox() }] : [];
  });
  names = [];
  for (const { id, name, node, box } of nodes) {
    const open = () => {
      if (scale < READABLE_SCALE) {
        focusOn(node);
      }
      send({ kind: "open", id });
    };
    node.setAttribute("tabindex", "0");
    node.setAttribute("role", "link");
    node.setAttribute("aria-label", name);
    node.querySelector("title")?.replaceChildren(name);
    node.addEventListener("click", open);
    node.addEventListener("keydown", ({ key }) => key === "Enter" && open());
    addName(node, name, box);
  }
  entry = nodes[0]?.node ?? null;
  if (isRedraw) {
    zoom(scale);
    canvas.scrollTo(scrollLeft, scrollTop);
  } else {
    canvas.scrollTo(0, 0);
    zoomedByHand = false;
    focusOn(entry);
  }
}

function markCursor(id?: string): void {
  const before = canvas.querySelector(".cursor");
  const now = id === undefined ? null : document.getElementById(id);
  if (now !== before) {
    before?.classList.remove("cursor");
    now?.classList.add("cursor");
    (zoomedByHand ? reveal : focusOn)(now);
  }
}

function zoomByHand(to: number): void {
  zoomedByHand = true;
  zoom(to);
}

window.addEventListener("message", ({ data }: MessageEvent<ToView>) => {
  if (data.kind === "graph") {
    showGraph(data);
  } else if (data.kind === "cursor") {
    markCursor(data.id);
  } else {
    shownName = title.textContent = "";
    entry = null;
    element("#notice").textContent = data.text;
    canvas.replaceChildren();
  }
});

element("#zoom-in").addEventListener("click", () => zoomByHand(scale * ZOOM_STEP));
element("#zoom-out").addEventListener("click", () => zoomByHand(scale / ZOOM_STEP));
element("#fit").addEventListener("click", () => zoomByHand(Math.min(...fillingScales())));
canvas.addEventListener("wheel", (event) => {
  if (event.ctrlKey || event.metaKey) {
    event.preventDefault();
    zoomByHand(scale * ZOOM_STEP ** (-event.deltaY / 100));
  }
});
canvas.addEventListener("pointermove", (event) => {
  if (event.buttons === 1 && !(event.target as Element).closest(".node")) {
    canvas.scrollBy(-event.movementX, -event.movementY);
  }
});
window.addEventListener("resize", () => (zoomedByHand ? reveal : focusOn)(currentBlock()));
send({ kind: "ready" });
