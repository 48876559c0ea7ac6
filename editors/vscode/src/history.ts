// Pass history: lists, steps and diffs in a pass dump, and the command that makes one.

import * as vscode from "vscode";
import { goToLine } from "./moves";
import type { DumpPlace, HistoryRow, Refused, Topic } from "./protocol";
import { isServed, type Server } from "./server";
import { describe, withoutIcons, withoutLinks } from "./text";

const SCHEME = "irls-pass";
const OPENING_LINES = 200;

/** Tells the user the reason, where there is one. */
function isRefused(result: object): result is Refused {
  if ("reason" in result) {
    void vscode.window.showInformationMessage(withoutLinks(String(result.reason)));
  }
  return "reason" in result;
}

function editorOf(uri: string): vscode.TextEditor | undefined {
  return vscode.window.visibleTextEditors.find((editor) => editor.document.uri.toString() === uri);
}

function diffTabs(except?: vscode.Uri): vscode.Tab[] {
  const isOurs = ({ input }: vscode.Tab) =>
    input instanceof vscode.TabInputTextDiff && input.modified.scheme === SCHEME && input.modified.path !== except?.path;
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter(isOurs);
}

/** Only for the buttons and keys: the commands leave it to the server. */
function tellWhetherInDump(editor: vscode.TextEditor | undefined): void {
  const document = editor?.document;
  const opening = document && isServed(document) ? document.getText(new vscode.Range(0, 0, OPENING_LINES, 0)) : "";
  const isDump = document?.uri.scheme === SCHEME || /^(; )?\*\*\* IR Dump /m.test(opening);
  void vscode.commands.executeCommand("setContext", "irls.inDump", isDump);
}

class History implements vscode.TextDocumentContentProvider {
  /** The sides of diffs, each with the place in its dump. */
  private readonly sides = new Map<string, { text: string; place: DumpPlace }>();
  private serial = 0;
  private function?: string;

  constructor(
    private readonly server: Server,
    private readonly memory: vscode.Memento,
  ) {}

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.sides.get(uri.toString())?.text ?? "; Ask for this diff again in its dump.\n";
  }

  forget(document: vscode.TextDocument): void {
    this.sides.delete(document.uri.toString());
  }

  /** The cursor's place, or from within a diff that of its change. */
  place(): DumpPlace | undefined {
    const editor = vscode.window.activeTextEditor;
    const uri = editor?.document.uri.toString() ?? "";
    if (editor && isServed(editor.document)) {
      return { uri, line: editor.selection.active.line, function: this.function };
    }
    return this.sides.get(uri)?.place;
  }

  async list(place: DumpPlace, topic: Topic): Promise<void> {
    const found = await this.server.execute("irls.history", { ...place, topic });
    if (isRefused(found)) {
      return;
    }
    const items = found.rows.map((row) => ({
      label: withoutIcons(row.title),
      description: `line ${row.line + 1}`,
      detail: withoutIcons(row.detail),
      row,
    }));
    const editor = editorOf(place.uri);
    const reveal = (line: number) =>
      editor?.revealRange(new vscode.Range(line, 0, line, 0), vscode.TextEditorRevealType.InCenter);
    const choice = await vscode.window.showQuickPick(items, {
      title: withoutIcons(found.title),
      matchOnDetail: true,
      onDidSelectItem: ({ row }: (typeof items)[number]) => reveal(row.line),
    });
    await (choice ? this.go(place.uri, choice.row) : reveal(place.line));
  }

  async step(place: DumpPlace, direction: "next" | "previous"): Promise<void> {
    const row = await this.server.execute("irls.historyStep", { ...place, direction });
    if (!isRefused(row)) {
      await this.go(place.uri, row);
    }
  }

  async diff(place: DumpPlace): Promise<void> {
    const found = await this.server.execute("irls.historyDiff", place);
    if (isRefused(found)) {
      return;
    }
    const [before, after] = (["before", "after"] as const).map((side) => {
      const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${this.serial++}/${side}.ll` });
      this.sides.set(uri.toString(), { text: found[side], place: { ...place, function: found.function } });
      return uri;
    });
    const [active, column] = [vscode.window.activeTextEditor, diffTabs()[0]?.group.viewColumn];
    const isInDiff = active?.document.uri.scheme === SCHEME;
    if (column === undefined) {
      // Beside the dump it would be too narrow for two sides.
      await vscode.commands.executeCommand("workbench.action.newGroupBelow");
    }
    await vscode.commands.executeCommand("vscode.diff", before, after, `${found.title} on ${found.function}`, {
      viewColumn: column ?? vscode.ViewColumn.Active,
      preserveFocus: !isInDiff,
      preview: false,
    });
    await vscode.window.tabGroups.close(diffTabs(after), true);
    if (column === undefined && active && !isInDiff) {
      goToLine(await vscode.window.showTextDocument(active.document, active.viewColumn), place.line);
    }
  }

  async fold(place: DumpPlace): Promise<void> {
    if (!isRefused(await this.server.execute("irls.quietPasses", place))) {
      await vscode.commands.executeCommand("editor.foldAllMarkerRegions");
    }
  }

  async makeDump(place: DumpPlace): Promise<void> {
    const pipeline = await vscode.window.showInputBox({
      title: "Run passes on this file",
      prompt: "A pipeline as for opt -passes, such as sroa,dse, or a level such as O2",
      value: this.memory.get("pipeline", "O2"),
    });
    if (!pipeline) {
      return;
    }
    await this.memory.update("pipeline", pipeline);
    const options = { location: vscode.ProgressLocation.Notification, title: "Running opt", cancellable: true };
    const made = await vscode.window.withProgress(options, (_, token) =>
      this.server.execute("irls.makeDump", { ...place, pipeline }, token).catch((error: unknown) => {
        if (!token.isCancellationRequested) {
          throw error;
        }
      }),
    );
    if (made && !isRefused(made)) {
      const dump = await vscode.workspace.openTextDocument({ language: "llvm", content: made.text });
      goToLine(await vscode.window.showTextDocument(dump), made.line);
      if (made.note) {
        void vscode.window.showWarningMessage(withoutLinks(made.note));
      }
    }
  }

  /** An open diff follows. */
  private async go(uri: string, row: HistoryRow): Promise<void> {
    this.function = row.function;
    const editor = editorOf(uri);
    if (editor) {
      goToLine(editor, row.line);
    }
    vscode.window.setStatusBarMessage(withoutIcons([row.title, row.detail].filter(Boolean).join(": ")), 10_000);
    if (diffTabs().some((tab) => tab.isActive)) {
      await this.diff({ uri, line: row.line, function: row.function });
    }
  }
}

export function registerHistory(server: Server, memory: vscode.Memento): vscode.Disposable {
  const history = new History(server, memory);
  let queue = Promise.resolve();

  async function run(action: (place: DumpPlace) => Promise<void>): Promise<void> {
    const place = history.place();
    try {
      await (place ? action(place) : isRefused({ reason: "This command needs the cursor in an LLVM IR file." }));
    } catch (error) {
      void vscode.window.showErrorMessage(describe(error));
    }
  }

  // Under a held key, each step must start from the place that the last one left.
  const inTurn = (action: (place: DumpPlace) => Promise<void>) => () => (queue = queue.then(() => run(action)));
  const step = (direction: "next" | "previous") => inTurn((place) => history.step(place, direction));
  const list = (topic: Topic) => () => run((place) => history.list(place, topic));
  const commands = {
    "irls.runPasses": () => run((place) => history.makeDump(place)),
    "irls.listChanges": list("changes"),
    "irls.traceInstruction": list("instruction"),
    "irls.traceFacts": list("facts"),
    "irls.nextChange": step("next"),
    "irls.previousChange": step("previous"),
    "irls.showChange": inTurn((place) => history.diff(place)),
    "irls.foldQuietPasses": () => run((place) => history.fold(place)),
  };
  tellWhetherInDump(vscode.window.activeTextEditor);
  return vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(tellWhetherInDump),
    vscode.window.onDidChangeTextEditorSelection(() => tellWhetherInDump(vscode.window.activeTextEditor)),
    ...Object.entries(commands).map(([name, command]) => vscode.commands.registerCommand(name, command)),
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, history),
    vscode.workspace.onDidCloseTextDocument((document) => history.forget(document)),
  );
}
