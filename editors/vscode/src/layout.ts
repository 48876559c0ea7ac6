// A worker thread that turns DOT into SVG. A large graph can take minutes, and only a thread can be stopped midway.

import { parentPort, workerData } from "node:worker_threads";
import { instance } from "@viz-js/viz";

// This Graphviz has no fonts, only a table of widths, in which "monospace" is missing and would be measured as Times.
const dot = (workerData as string).replaceAll('fontname="monospace"', 'fontname="Courier"');

void instance().then((graphviz) => {
  parentPort?.postMessage(graphviz.renderString(dot, { format: "svg" }));
});
