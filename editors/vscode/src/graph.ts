// The control-flow graph panel. It shows the function at the cursor, and only the newest request is ever drawn.

import { once } from "node:events";
import { Worker } from "node:worker_threads";
import * as vscode from "vscode";
import type { FromView, ToView } from "./messages";
import { goToLine } from "./moves";
import type { Graph } from "./protocol";
import { isServed, type Server } from "./server";
import { describe } from "./text";

const PAUSE_MS = 200;

function page(webview: vscode.Webview, dist: vscode.Uri): string {
  const address = (file: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, file)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
  return `<!DOCTYPE html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="${policy}">
        <link rel="stylesheet" href="${address("view.css")}">
      </head>
      <body>
        <header>
          <strong id="name"></strong>
          <span class="key capture">capture</span>
          <span class="key remark">remark</span>
          <nav>
            <button id="zoom-out" aria-label="Zoom out">−</button>
            <button id="zoom-in" aria-label="Zoom in">+</button>
            <button id="fit">Fit</button>
          </nav>
        </header>
        <p id="notice" role="status"></p>
        <main></main>
        <script src="${address("view.js")}"></script>
      </body>
    </html>`;
}

export class GraphPanel {
  private readonly panel: vscode.WebviewPanel;
  /** What is on screen, and the document that its lines belong to. */
  private shown?: { graph: Graph; document: vscode.TextDocument; version: number };
  private layout?: { dot: string; worker: Worker; svg: Promise<string> };
  private timer?: NodeJS.Timeout;
  private newest = 0;

  constructor(
    private readonly server: Server,
    private readonly dist: vscode.Uri,
    private editor: vscode.TextEditor,
    onClose: () => void,
  ) {
    this.panel = vscode.window.createWebviewPanel(
      "irls.graph",
      "Control Flow",
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, localResourceRoots: [dist] },
    );
    const listeners = vscode.Disposable.from(
      this.panel.webview.onDidReceiveMessage((message: FromView) => this.receive(message)),
      vscode.window.onDidChangeActiveTextEditor((active) => this.follow(active)),
      vscode.window.onDidChangeTextEditorSelection((event) => this.follow(event.textEditor)),
      vscode.workspace.onDidChangeTextDocument((event) => event.document === this.editor.document && this.schedule()),
      // The marks on blocks come from the analysis.
      server.onDidChange(() => this.schedule()),
    );
    this.panel.onDidDispose(() => {
      listeners.dispose();
      clearTimeout(this.timer);
      this.newest++;
      void this.layout?.worker.terminate();
      onClose();
    });
    this.panel.webview.html = page(this.panel.webview, dist);
  }

  reveal(): void {
    this.panel.reveal(undefined, true);
  }

  private post(message: ToView): void {
    void this.panel.webview.postMessage(message);
  }

  private async receive(message: FromView): Promise<void> {
    if (message.kind === "ready") {
      // The view loses its content whenever its tab is hidden.
      this.shown = undefined;
      return this.schedule();
    }
    const block = this.shown?.graph.blocks.find(({ id }) => id === message.id);
    if (this.shown && block) {
      goToLine(await vscode.window.showTextDocument(this.shown.document, this.editor.viewColumn), block.line);
    }
  }

  private follow(editor?: vscode.TextEditor): void {
    if (editor && isServed(editor.document)) {
      this.editor = editor;
      this.markCursor();
      this.schedule();
    }
  }

  private markCursor(): void {
    const cursor = this.editor.selection.active.line;
    const blocks = this.shown?.document === this.editor.document ? this.shown.graph.blocks : [];
    this.post({ kind: "cursor", id: blocks.find(({ line, endLine }) => line <= cursor && cursor <= endLine)?.id });
  }

  private schedule(): void {
    const request = ++this.newest;
    const isNewest = () => request === this.newest;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.refresh(isNewest).catch((error: unknown) => {
        if (isNewest()) {
          this.shown = undefined;
          this.post({ kind: "notice", text: describe(error) });
        }
      });
    }, PAUSE_MS);
  }

  private async refresh(isNewest: () => boolean): Promise<void> {
    const { document, selection } = this.editor;
    if (!this.panel.visible || document.isClosed) {
      return;
    }
    const place = { uri: document.uri.toString(), line: selection.active.line };
    const graph = await this.server.execute("irls.controlFlowGraph", place);
    if (!isNewest()) {
      return;
    }
    if (!graph) {
      // Between functions the last graph stays, unless an edit may have moved its lines.
      if (this.shown?.document !== document || this.shown.version !== document.version) {
        this.shown = undefined;
        this.post({ kind: "notice", text: "Put the cursor in a function to see its graph." });
      }
      return;
    }
    if (graph.dot !== this.shown?.graph.dot) {
      const title = graph.title ?? graph.function;
      if (graph.function !== this.shown?.graph.function) {
        this.shown = undefined;
        this.post({ kind: "notice", text: `Laying out ${title} (blocks: ${graph.blocks.length})…` });
      }
      const svg = await this.draw(graph.dot);
      if (!isNewest()) {
        return;
      }
      this.post({ kind: "graph", name: graph.function, title, svg, blocks: graph.blocks });
    }
    this.shown = { graph, document, version: document.version };
    this.markCursor();
  }

  /** A layout of the same graph goes on, so that moving the cursor does not start a slow one again. */
  private draw(dot: string): Promise<string> {
    if (this.layout?.dot !== dot) {
      void this.layout?.worker.terminate();
      const worker = new Worker(vscode.Uri.joinPath(this.dist, "layout.js").fsPath, { workerData: dot });
      this.layout = { dot, worker, svg: once(worker, "message").then(([svg]) => svg as string) };
    }
    return this.layout.svg;
  }
}
