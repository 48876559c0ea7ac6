// Bitcode files, shown as the text that the user's llvm-dis prints. VS Code has no read-only text view of a binary
// file, so each is a document of its own scheme, and all that would open the file leads there instead.

import * as vscode from "vscode";
import type { Server } from "./server";

export const SCHEME = "irls-bitcode";
const OPEN = "irls.openBitcode";
const MAGIC = ["4243c0de", "dec0170b"];
const LINK = /\]\(((?:file:[^\s)#]*\.bc|irls-bitcode:[^\s)#]*))#L(\d+)\)/g;

/** The document that shows a bitcode file. Any other URI stays. Its suffix keeps the file's own editor off it. */
export function shown(uri: vscode.Uri): vscode.Uri {
  return uri.scheme === "file" && uri.path.endsWith(".bc") ? uri.with({ scheme: SCHEME, path: `${uri.path}.ll` }) : uri;
}

function fileOf(uri: vscode.Uri): vscode.Uri {
  return uri.with({ scheme: "file", path: uri.path.slice(0, -".ll".length) });
}

/** Markdown may link to no scheme of an extension's, and a link to the file would lose its line. */
export function relink(part: unknown): void {
  if (part instanceof vscode.MarkdownString) {
    const value = part.value.replace(LINK, (_, uri: string, line: string) => {
      const argument = encodeURIComponent(JSON.stringify([encodeURIComponent(uri), Number(line) - 1]));
      return `](command:${OPEN}?${argument})`;
    });
    if (value !== part.value) {
      part.value = value;
      part.isTrusted = { enabledCommands: [OPEN] };
    }
  }
}

async function open(uri: string, line: number): Promise<void> {
  const selection = new vscode.Range(line, 0, line, 0);
  await vscode.window.showTextDocument(shown(vscode.Uri.parse(decodeURIComponent(uri))), { selection });
}

class Texts implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly watchers = new Map<string, vscode.Disposable>();

  constructor(private readonly server: Server) {}

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const file = fileOf(uri);
    if (!this.watchers.has(uri.toString())) {
      const folder = new vscode.RelativePattern(vscode.Uri.joinPath(file, ".."), "*.bc");
      const watcher = vscode.workspace.createFileSystemWatcher(folder);
      const renew = (written: vscode.Uri) => written.path === file.path && this.changed.fire(uri);
      watcher.onDidChange(renew);
      watcher.onDidCreate(renew);
      this.watchers.set(uri.toString(), watcher);
    }
    const answer = await this.server.execute("irls.disassemble", { uri: file.toString() });
    // As a comment it stays in view, and gives way to the text once the file or the setting is mended.
    return "text" in answer ? answer.text : `; ${answer.reason.replace(/\s+/g, " ").replace(/\. /g, ".\n; ")}\n`;
  }

  renewAll(): void {
    this.watchers.forEach((_, uri) => this.changed.fire(vscode.Uri.parse(uri)));
  }

  forget({ uri }: vscode.TextDocument): void {
    this.watchers.get(uri.toString())?.dispose();
    this.watchers.delete(uri.toString());
  }
}

/** It only hands over: to the text, or to the plain editor for a `.bc` of the calculator's. */
const HAND_OVER: vscode.CustomReadonlyEditorProvider = {
  openCustomDocument: (uri) => ({ uri, dispose() {} }),
  resolveCustomEditor({ uri }, panel) {
    async function handOver(): Promise<void> {
      const head = Buffer.from((await vscode.workspace.fs.readFile(uri)).subarray(0, 4)).toString("hex");
      if (MAGIC.includes(head) && uri.scheme === "file") {
        await vscode.window.showTextDocument(shown(uri), { viewColumn: panel.viewColumn, preview: false });
      } else {
        await vscode.commands.executeCommand("vscode.openWith", uri, "default", panel.viewColumn);
      }
      panel.dispose();
    }
    void handOver();
  },
};

export function registerBitcode(server: Server): vscode.Disposable {
  const texts = new Texts(server);
  return vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, texts),
    vscode.window.registerCustomEditorProvider("irls.bitcode", HAND_OVER),
    vscode.commands.registerCommand(OPEN, open),
    vscode.workspace.onDidCloseTextDocument((document) => texts.forget(document)),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("irls.llvmBin")) {
        await server.applySettings();
        texts.renewAll();
      }
    }),
  );
}
