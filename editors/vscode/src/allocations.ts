// The Heap Allocations view. It lists the IR file that was last active, so it stays while its sources are read.

import * as vscode from "vscode";
import { goToLine } from "./moves";
import type { Allocation, Allocations, Copy, Verdict } from "./protocol";
import { isServed, type Server } from "./server";
import { describe } from "./text";

const VIEW = "irls.allocationsView";
const KINDS: [Verdict, title: string, icon: string][] = [
  ["stack", "Can go on the stack", "pass"],
  ["local", "Local, but on the heap", "circle-large-outline"],
  ["outlives", "May outlive their function", "arrow-up"],
  ["unknown", "May escape", "question"],
];

/** A heading has only children. Any other item leads to `copy` in the IR, and perhaps to its row's source. */
class Item extends vscode.TreeItem {
  children: Item[] = [];
  target?: { document: vscode.TextDocument; copy: Copy; source?: Allocation["source"] };

  leadTo(target: NonNullable<Item["target"]>): this {
    const command = target.source?.uri ? "irls.openAllocationSource" : "irls.openAllocationIr";
    this.target = target;
    this.contextValue = target.source?.uri ? "source" : "ir";
    this.command = { title: "Go to", command, arguments: [this] };
    return this;
  }
}

function rowItem(document: vscode.TextDocument, row: Allocation, icon: string): Item {
  const { source, copies } = row;
  const place = source ? `${source.file.split(/[\\/]/).pop()}:${source.line + 1}` : `line ${copies[0].line + 1}`;
  const item = new Item(row.name || place);
  item.description = row.name ? `${place} · ${row.details}` : row.details;
  item.tooltip = row.message;
  item.iconPath = new vscode.ThemeIcon(icon);
  if (copies.length > 1) {
    item.collapsibleState = vscode.TreeItemCollapsibleState.Collapsed;
    item.children = copies.map((copy) =>
      new Item(`IR line ${copy.line + 1}, in ${copy.function}`).leadTo({ document, copy }),
    );
  }
  return item.leadTo({ document, copy: copies[0], source });
}

function headings(document: vscode.TextDocument, report: Allocations): Item[] {
  return KINDS.flatMap(([verdict, title, icon]) => {
    const heading = new Item(title, vscode.TreeItemCollapsibleState.Expanded);
    const rows = report.allocations.filter((row) => row.verdict === verdict);
    heading.children = rows.map((row) => rowItem(document, row, icon));
    heading.description = String(rows.length);
    return rows.length ? [heading] : [];
  });
}

function columnOf(uri: vscode.Uri): vscode.ViewColumn | undefined {
  return vscode.window.visibleTextEditors.find((each) => each.document.uri.toString() === uri.toString())?.viewColumn;
}

async function openIr({ target }: Item): Promise<void> {
  if (target) {
    goToLine(await vscode.window.showTextDocument(target.document, columnOf(target.document.uri)), target.copy.line);
  }
}

/** Beside the IR, since a preview in its place would close it. */
async function openSource({ target }: Item): Promise<void> {
  if (target?.source?.uri) {
    const { uri, line, character } = target.source;
    const file = vscode.Uri.parse(uri);
    const ir = columnOf(target.document.uri);
    const beside = ir === vscode.ViewColumn.One ? vscode.ViewColumn.Two : ir && vscode.ViewColumn.One;
    const selection = new vscode.Range(line, character, line, character);
    await vscode.window.showTextDocument(file, { viewColumn: columnOf(file) ?? beside, selection });
  }
}

export function showAllocations(server: Server): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  let items: Item[] = [];
  let document: vscode.TextDocument | undefined;
  /** The version of `document` that was last asked about. */
  let asked: number | undefined;
  let newest = 0;
  const view = vscode.window.createTreeView<Item>(VIEW, {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (item) => item,
      getChildren: (item) => item?.children ?? items,
    },
  });

  function show(shown: Item[], message: string): void {
    items = shown;
    view.message = message || undefined;
    changed.fire();
  }

  async function load(listed: vscode.TextDocument): Promise<void> {
    const request = ++newest;
    asked = listed.version;
    try {
      const answer = server.execute("irls.allocations", { uri: listed.uri.toString() });
      const report = await vscode.window.withProgress({ location: { viewId: VIEW } }, () => answer);
      if (request === newest && report) {
        show(headings(listed, report), report.hint || (report.allocations.length ? "" : "No heap allocations."));
      }
    } catch (error) {
      if (request === newest) {
        show([], describe(error));
      }
    }
  }

  /** It never starts an analysis by itself: that is for `irls.analysis.when` to decide. */
  function renew(): void {
    if (!document || !view.visible) {
      return;
    }
    const state = server.state(document);
    if (state === "current" && asked !== document.version) {
      void load(document);
    } else if (state === "stale" && asked !== document.version) {
      view.message = "The text has changed. Save it or refresh, to renew this list.";
    } else if (state === "off" && asked !== document.version) {
      view.message = "The analysis is off. Refresh to list the allocations.";
    }
  }

  function follow(next: vscode.TextDocument | undefined): void {
    if (next !== document) {
      [document, asked] = [next, undefined];
      newest++;
      view.description = next?.uri.path.split("/").pop();
      show([], "");
      void vscode.commands.executeCommand("setContext", "irls.hasDocument", next !== undefined);
      renew();
    }
  }

  function followEditor(): void {
    const active = vscode.window.activeTextEditor?.document;
    if (active && isServed(active)) {
      follow(active);
    }
  }

  followEditor();
  return vscode.Disposable.from(
    view,
    changed,
    view.onDidChangeVisibility(renew),
    server.onDidChange(() => {
      // A setting or a restart can change the answer for the same text.
      if (document && ["analysing", "starting"].includes(server.state(document))) {
        asked = undefined;
      }
      renew();
    }),
    vscode.window.onDidChangeActiveTextEditor(followEditor),
    vscode.workspace.onDidOpenTextDocument(followEditor),
    vscode.workspace.onDidCloseTextDocument((closed) => closed === document && follow(undefined)),
    vscode.commands.registerCommand("irls.showAllocations", async () => {
      if (document) {
        await Promise.all([load(document), vscode.commands.executeCommand(`${VIEW}.focus`)]);
      }
    }),
    vscode.commands.registerCommand("irls.openAllocationSource", openSource),
    vscode.commands.registerCommand("irls.openAllocationIr", openIr),
  );
}
