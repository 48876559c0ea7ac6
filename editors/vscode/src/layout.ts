// A worker thread that turns DOT into SVG. A large graph can take minutes, and only a thread can be stopped midway.

import { parentPort, workerData } from "node:worker_threads";
import { instance } from "@viz-js/viz";

const dot = workerData as string;

void instance().then((graphviz) => {
  parentPort?.postMessage(graphviz.renderString(dot, { format: "svg" }));
});
