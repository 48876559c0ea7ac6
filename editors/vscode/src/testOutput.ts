// What each test last printed, as read-only documents beside it. An open one follows later runs.

import path from "node:path";
import * as vscode from "vscode";
import { goToLine } from "./moves";
import type { TestResult } from "./protocol";

export const OUTPUT_SCHEME = "irls-test";
export type Part = "output" | "log";
const ENDINGS = { output: ".output.ll", log: ".log" };
const MOST_KEPT = 200;

function viewOf(test: vscode.Uri, part: Part): vscode.Uri {
  const name = path.posix.parse(test.path).name;
  return vscode.Uri.from({ scheme: OUTPUT_SCHEME, path: `/${name}${ENDINGS[part]}`, query: test.toString() });
}

/** The test that a document is, or shows the output of. */
export function testOf({ uri }: vscode.TextDocument): vscode.Uri {
  return uri.scheme === OUTPUT_SCHEME ? vscode.Uri.parse(uri.query) : uri;
}

export class TestOutput implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  /** The oldest first. */
  private readonly results = new Map<string, TestResult>();

  provideTextDocumentContent(uri: vscode.Uri): string {
    const part = uri.path.endsWith(ENDINGS.log) ? "log" : "output";
    const result = this.results.get(uri.query);
    return result ? result[part] || `; The last run gave no ${part}.\n` : "; Run the test again.\n";
  }

  keep(test: vscode.Uri, result: TestResult): void {
    this.results.delete(test.toString());
    this.results.set(test.toString(), result);
    if (this.results.size > MOST_KEPT) {
      const all = [...this.results];
      const [[oldest] = [""]] = [...all.slice(0, -1).filter(([, each]) => each.verdict === "passed"), ...all];
      this.results.delete(oldest);
    }
    this.changed.fire(viewOf(test, "output"));
    this.changed.fire(viewOf(test, "log"));
  }

  async show(test: vscode.Uri, part: Part): Promise<void> {
    const result = this.results.get(test.toString());
    if (!result) {
      return void vscode.window.showInformationMessage("Run the test first.");
    }
    const open = vscode.window.visibleTextEditors.find(({ document }) => document.uri.scheme === OUTPUT_SCHEME);
    const viewColumn = open?.viewColumn ?? vscode.ViewColumn.Beside;
    const editor = await vscode.window.showTextDocument(viewOf(test, part), { viewColumn, preserveFocus: true });
    goToLine(editor, part === "output" ? result.outputLine : 0);
  }
}
