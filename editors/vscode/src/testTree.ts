// The items of the Test Explorer: each `.ll` file with a RUN line, under its folders. Listing them runs nothing.

import { open } from "node:fs/promises";
import path from "node:path";
import * as vscode from "vscode";
import { isServed } from "./server";
import { withoutIcons } from "./text";

const FILES = "**/*.ll";
const RUN_LINE = /(?<![-\w])RUN:/;
/** Of a file, only the opening is searched: LLVM has 40,000 tests, and a dump can fill a gigabyte. */
const OPENING = 1 << 16;
const READERS = 16;

/** Calls `work` for each of `items`, `width` at a time. */
export async function inParallel<T>(items: T[], width: number, work: (item: T) => Promise<void>): Promise<void> {
  const pending = items.values();
  const worker = async () => {
    for (const item of pending) {
      await work(item);
    }
  };
  await Promise.all(Array.from({ length: width }, worker));
}

async function openingOf(uri: vscode.Uri): Promise<string> {
  const file = await open(uri.fsPath);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(OPENING), 0, OPENING, 0);
    return buffer.toString("utf8", 0, bytesRead);
  } finally {
    await file.close();
  }
}

export class TestTree {
  private readonly files = new Map<string, vscode.TestItem>();
  private watcher?: vscode.FileSystemWatcher;

  constructor(private readonly controller: vscode.TestController) {
    controller.resolveHandler = controller.refreshHandler = () => this.search();
  }

  dispose(): void {
    this.watcher?.dispose();
  }

  /** The item of a file, made if need be. */
  file(uri: vscode.Uri): vscode.TestItem {
    const item = this.item(uri);
    this.files.set(item.id, item);
    return item;
  }

  /** The files that a request means. */
  leaves({ include, exclude = [] }: vscode.TestRunRequest): vscode.TestItem[] {
    const children = (items: vscode.TestItemCollection) => Array.from(items, ([, item]) => item);
    const under = (item: vscode.TestItem): vscode.TestItem[] =>
      exclude.includes(item) ? [] : this.files.has(item.id) ? [item] : children(item.children).flatMap(under);
    return (include ?? children(this.controller.items)).flatMap(under);
  }

  /** Follows the text of an open document. */
  see(document: vscode.TextDocument): void {
    if (isServed(document)) {
      this.note(document.uri, document.getText(new vscode.Range(document.positionAt(0), document.positionAt(OPENING))));
    }
  }

  /** A file of the workspace stays, as it is on disk. */
  async leave({ uri }: vscode.TextDocument): Promise<void> {
    if (this.files.has(uri.toString())) {
      await (vscode.workspace.getWorkspaceFolder(uri) ? this.read(uri) : this.remove(uri));
    }
  }

  private async search(): Promise<void> {
    if (!this.watcher) {
      this.watcher = vscode.workspace.createFileSystemWatcher(FILES);
      this.watcher.onDidCreate((uri) => this.read(uri));
      this.watcher.onDidChange((uri) => this.read(uri));
      this.watcher.onDidDelete((uri) => this.remove(uri));
    }
    const known = [...this.files.values()].flatMap(({ uri }) => uri ?? []);
    await inParallel([...known, ...(await vscode.workspace.findFiles(FILES))], READERS, (uri) => this.read(uri));
  }

  private async read(uri: vscode.Uri): Promise<void> {
    const shown = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
    return shown && isServed(shown) ? this.see(shown) : this.note(uri, await openingOf(uri).catch(() => ""));
  }

  private note(uri: vscode.Uri, opening: string): void {
    const found = opening.search(RUN_LINE);
    if (found < 0) {
      return this.remove(uri);
    }
    const [item, line] = [this.file(uri), opening.slice(0, found).split("\n").length - 1];
    item.range = new vscode.Range(line, 0, line, 0);
  }

  private remove(uri: vscode.Uri): void {
    let item = this.files.get(uri.toString());
    this.files.delete(uri.toString());
    while (item) {
      const parent: vscode.TestItem | undefined = item.parent;
      (parent?.children ?? this.controller.items).delete(item.id);
      item = parent?.children.size === 0 ? parent : undefined;
    }
  }

  /** A workspace folder is itself an item only where there are several. */
  private item(uri: vscode.Uri): vscode.TestItem {
    const root = vscode.workspace.getWorkspaceFolder(uri)?.uri.toString();
    const folder = uri.with({ path: path.posix.dirname(uri.path) });
    const top = vscode.workspace.workspaceFolders?.length === 1 ? folder : uri;
    const isTop = !root || top.toString().length <= root.length;
    const siblings = isTop ? this.controller.items : this.item(folder).children;
    let item = siblings.get(uri.toString());
    if (!item) {
      item = this.controller.createTestItem(uri.toString(), withoutIcons(path.posix.basename(uri.path)), uri);
      siblings.add(item);
    }
    return item;
  }
}
