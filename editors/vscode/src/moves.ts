// The move commands. The server decides and edits; this shows the choices and keeps the cursor on the instruction.

import * as vscode from "vscode";
import type { Destinations, Direction, MoveResult } from "./protocol";
import type { Server } from "./server";
import { withoutIcons, withoutLinks } from "./text";

interface Choice extends vscode.QuickPickItem {
  line?: number;
  legal?: boolean;
}

export function goToLine(editor: vscode.TextEditor, line: number): void {
  const clamped = Math.min(line, editor.document.lineCount - 1);
  const place = new vscode.Position(clamped, editor.document.lineAt(clamped).firstNonWhitespaceCharacterIndex);
  editor.selection = new vscode.Selection(place, place);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

function follow(editor: vscode.TextEditor, result: MoveResult): void {
  if (result.applied) {
    goToLine(editor, result.line);
  } else {
    void vscode.window.showInformationMessage(withoutLinks(result.reason));
  }
}

export async function moveStep(server: Server, editor: vscode.TextEditor, direction: Direction): Promise<void> {
  const { uri, version } = editor.document;
  const line = editor.selection.active.line;
  follow(editor, await server.execute("irls.moveStep", { uri: uri.toString(), version, line, direction }));
}

/** The destinations under their blocks' names, and then what stands in the way of going further. */
function choices({ destinations, barriers }: Destinations): Choice[] {
  const separator = (label: string): Choice => ({ label, kind: vscode.QuickPickItemKind.Separator });
  const legal = destinations.flatMap(({ line, text, block }, index): Choice[] => [
    ...(destinations[index - 1]?.block === block ? [] : [separator(withoutIcons(block))]),
    { label: withoutIcons(text), description: `line ${line + 1}`, line, legal: true },
  ]);
  const blocked = barriers.map(({ line, reason }): Choice => ({
    label: `$(circle-slash) Stopped at line ${line + 1}`,
    detail: withoutIcons(reason),
    line,
  }));
  return [...legal, separator(""), ...blocked];
}

/** A rule above a line, where the instruction would land. */
function gapDecoration(colour: string, borderStyle: string, background?: string): vscode.TextEditorDecorationType {
  return vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    borderWidth: "1px 0 0 0",
    borderStyle,
    borderColor: new vscode.ThemeColor(colour),
    backgroundColor: background && new vscode.ThemeColor(background),
    overviewRulerColor: new vscode.ThemeColor(colour),
  });
}

async function choose(editor: vscode.TextEditor, found: Destinations): Promise<Choice | undefined> {
  const lineRange = ({ line }: { line: number }) => new vscode.Range(line, 0, line, 0);
  const legal = gapDecoration("charts.green", "dashed", "diffEditor.insertedLineBackground");
  const active = gapDecoration("focusBorder", "solid", "editor.selectionBackground");
  editor.setDecorations(legal, found.destinations.map(lineRange));
  try {
    return await vscode.window.showQuickPick(choices(found), {
      title: withoutIcons(`Move ${found.instruction} before…`),
      placeHolder: "Every place listed keeps the program's meaning",
      matchOnDescription: true,
      onDidSelectItem({ line }: Choice) {
        if (line !== undefined) {
          editor.setDecorations(active, [lineRange({ line })]);
          // The picker covers the top of the editor.
          editor.revealRange(lineRange({ line }), vscode.TextEditorRevealType.InCenter);
        }
      },
    });
  } finally {
    legal.dispose();
    active.dispose();
  }
}

export async function pickDestination(server: Server, editor: vscode.TextEditor): Promise<void> {
  const place = { uri: editor.document.uri.toString(), line: editor.selection.active.line };
  const found = await server.execute("irls.moveDestinations", place);
  if (found.destinations.length === 0) {
    return follow(editor, { applied: false, reason: found.reason ?? "This instruction has nowhere to go." });
  }
  const choice = await choose(editor, found);
  if (choice?.line === undefined) {
    editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  } else if (choice.legal) {
    const move = { ...place, version: found.version, beforeLine: choice.line };
    follow(editor, await server.execute("irls.moveBefore", move));
  } else {
    goToLine(editor, choice.line);
    follow(editor, { applied: false, reason: choice.detail ?? "" });
  }
}
