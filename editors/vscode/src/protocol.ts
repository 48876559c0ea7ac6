// The server's commands and notification, as docs/protocol.md gives them. Lines start at 0.

export type State = "analysing" | "current" | "stale" | "off";
export type Direction = "up" | "down" | "earliest" | "latest";
export type MoveResult = { applied: true; line: number } | { applied: false; reason: string };

export interface Destinations {
  version: number;
  instruction: string;
  destinations: { line: number; text: string; block: string }[];
  barriers: { line: number; reason: string }[];
  reason?: string;
}

export interface Block {
  id: string;
  name: string;
  line: number;
  endLine: number;
}

export interface Graph {
  function: string;
  /** Demangled. An older server gives none. */
  title?: string;
  dot: string;
  blocks: Block[];
}

export type Verdict = "stack" | "local" | "outlives" | "unknown";

export interface Allocation {
  verdict: Verdict;
  name: string;
  details: string;
  message: string;
  /** Its `uri` is null where the file is not on this machine. */
  source: { file: string; uri: string | null; line: number; character: number } | null;
  copies: [Copy, ...Copy[]];
}

export interface Copy {
  line: number;
  character: number;
  function: string;
}

export interface Allocations {
  version: number;
  allocations: Allocation[];
  hint: string;
}

interface Place {
  uri: string;
  line: number;
}

export type Topic = "changes" | "instruction" | "facts";
export type DumpPlace = Place & { function?: string };

export interface Refused {
  reason: string;
}

export interface HistoryRow {
  line: number;
  function: string;
  title: string;
  detail: string;
}

export interface TestResult {
  verdict: "passed" | "failed" | "skipped" | "error" | "cancelled";
  message: string;
  failures: { line: number; message: string }[];
  output: string;
  outputLine: number;
  log: string;
}

/** With a line, only that RUN line. */
export interface TestPlace {
  uri: string;
  line?: number;
}

export interface Commands {
  "irls.runTest": { argument: TestPlace; result: TestResult };
  "irls.updateChecks": { argument: { uri: string; tell: true }; result: { applied: boolean } };
  "irls.history": { argument: DumpPlace & { topic: Topic }; result: { title: string; rows: HistoryRow[] } | Refused };
  "irls.historyStep": { argument: DumpPlace & { direction: "next" | "previous" }; result: HistoryRow | Refused };
  "irls.historyDiff": { argument: DumpPlace; result: (HistoryRow & { before: string; after: string }) | Refused };
  "irls.quietPasses": { argument: Place; result: { folds: { line: number; endLine: number }[] } | Refused };
  "irls.makeDump": {
    argument: Place & { pipeline: string };
    result: { text: string; line: number; note?: string } | Refused;
  };
  "irls.moveBefore": { argument: Place & { version: number; beforeLine: number }; result: MoveResult };
  "irls.moveStep": { argument: Place & { version: number; direction: Direction }; result: MoveResult };
  "irls.moveDestinations": { argument: Place; result: Destinations };
  "irls.disassemble": { argument: { uri: string }; result: { text: string } | Refused };
  "irls.controlFlowGraph": { argument: Place; result: Graph | null };
  "irls.allocations": { argument: { uri: string }; result: Allocations | null };
}
