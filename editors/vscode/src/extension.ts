// The entry point: wires the commands, the settings and the status item to the server.

import * as vscode from "vscode";
import { showAllocations } from "./allocations";
import { registerBitcode } from "./bitcode";
import { GraphPanel } from "./graph";
import { registerHistory } from "./history";
import { moveStep, pickDestination } from "./moves";
import { isServed, Server } from "./server";
import { openPathSetting } from "./settings";
import { showStatus } from "./status";
import { registerTesting } from "./testing";
import { describe } from "./text";

let running: Server | undefined;
let queue = Promise.resolve();

/** Editor commands run in turn: under a held key, each move must start from the cursor that the last one left. */
function editorCommand(name: string, run: (editor: vscode.TextEditor) => Promise<void> | void): vscode.Disposable {
  return vscode.commands.registerCommand(name, () => {
    const editor = vscode.window.activeTextEditor;
    if (editor && isServed(editor.document)) {
      queue = queue.then(() => run(editor)).catch((error) => void vscode.window.showErrorMessage(describe(error)));
    } else {
      void vscode.window.showInformationMessage("This command needs the cursor in an LLVM IR file.");
    }
    return queue;
  });
}

export function activate(context: vscode.ExtensionContext): void {
  const dist = vscode.Uri.joinPath(context.extensionUri, "dist");
  const server = (running = new Server(vscode.Uri.joinPath(dist, "server").fsPath));
  let graph: GraphPanel | undefined;
  const startFor = (document: vscode.TextDocument) => isServed(document) && server.want();

  context.subscriptions.push(
    server.log,
    showStatus(server),
    showAllocations(server),
    editorCommand("irls.pickDestination", (editor) => pickDestination(server, editor)),
    editorCommand("irls.moveUp", (editor) => moveStep(server, editor, "up")),
    editorCommand("irls.moveDown", (editor) => moveStep(server, editor, "down")),
    editorCommand("irls.moveEarliest", (editor) => moveStep(server, editor, "earliest")),
    editorCommand("irls.moveLatest", (editor) => moveStep(server, editor, "latest")),
    editorCommand("irls.cut", () => {
      void vscode.commands.executeCommand("editor.action.codeAction", { kind: "cut", apply: "never" });
    }),
    registerBitcode(server),
    registerHistory(server, context.workspaceState),
    registerTesting(server),
    editorCommand("irls.showGraph", (editor) => {
      graph?.reveal();
      graph ??= new GraphPanel(server, dist, editor, () => (graph = undefined));
    }),
    vscode.commands.registerCommand("irls.restart", () => server.restart()),
    vscode.commands.registerCommand("irls.openPathSetting", openPathSetting),
    vscode.commands.registerCommand("irls.showLog", () => server.log.show(true)),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("irls") && server.applySettings()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.applySettings()),
    vscode.workspace.onDidOpenTextDocument(startFor),
  );
  vscode.workspace.textDocuments.forEach(startFor);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
