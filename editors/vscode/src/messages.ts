// What the graph panel and its web view tell each other.

export type ToView =
  | { kind: "graph"; name: string; title: string; svg: string; blocks: { id: string; name: string }[] }
  | { kind: "notice"; text: string }
  | { kind: "cursor"; id?: string };

export type FromView = { kind: "ready" } | { kind: "open"; id: string };
