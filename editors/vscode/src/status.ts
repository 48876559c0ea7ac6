// The status bar item: how fresh the active file's hints and remarks are. A click does the likely next thing.

import * as vscode from "vscode";
import { isServed, type Server } from "./server";

const SHOW_LOG = { title: "show the log", command: "irls.showLog" };
const SAVE = { title: "save and analyse", command: "workbench.action.files.save" };
const RESTART = { title: "start the server", command: "irls.restart" };
const CONFIGURE = { title: "change this", command: "workbench.action.openSettings", arguments: ["irls.analysis.when"] };

const LOOKS: Record<ReturnType<Server["state"]>, [text: string, click: vscode.Command]> = {
  starting: ["$(loading~spin) irls: starting", SHOW_LOG],
  analysing: ["$(sync~spin) irls: analysing", SHOW_LOG],
  current: ["$(check) irls: up to date", SHOW_LOG],
  stale: ["$(history) irls: as of last save", SAVE],
  off: ["$(circle-slash) irls: analysis off", CONFIGURE],
  stopped: ["$(error) irls: not running", RESTART],
};

export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "irls";

  function update(): void {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !isServed(document)) {
      return item.hide();
    }
    const [text, click] = LOOKS[server.state(document)];
    item.text = text;
    item.command = click;
    item.tooltip = `Click to ${click.title}`;
    item.show();
  }

  return vscode.Disposable.from(
    item,
    server.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    // A change of language closes the document and opens it again.
    vscode.workspace.onDidOpenTextDocument(update),
  );
}
