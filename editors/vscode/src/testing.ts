// Runs LLVM tests: from the Test Explorer, a lens or a command. Never unasked, and never in an untrusted workspace.

import os from "node:os";
import * as vscode from "vscode";
import type { TestPlace, TestResult } from "./protocol";
import { isServed, type Server } from "./server";
import { OUTPUT_SCHEME, type Part, testOf, TestOutput } from "./testOutput";
import { inParallel, TestTree } from "./testTree";
import { describe, withoutControls, withoutLinks } from "./text";

const WIDTH = Math.min(os.availableParallelism(), 8);
const BUTTONS = { output: "Show Output", log: "Show Log" } as const;

function report(run: vscode.TestRun, item: vscode.TestItem, uri: vscode.Uri, result: TestResult, ms: number): void {
  const messages = result.failures.map(({ line, message }) =>
    Object.assign(new vscode.TestMessage(message), { location: new vscode.Location(uri, new vscode.Position(line, 0)) }),
  );
  const said = result.verdict === "passed" ? "" : result.log;
  const lines = `${vscode.workspace.asRelativePath(uri)}: ${result.message}\n${said}`.trimEnd().split(/\r?\n/);
  run.appendOutput(lines.map((line) => `${withoutControls(line)}\r\n`).join(""), undefined, item);
  if (result.verdict === "passed") {
    run.passed(item, ms);
  } else if (result.verdict === "failed") {
    run.failed(item, messages, ms);
  } else if (result.verdict === "error") {
    run.errored(item, messages.length > 0 ? messages : new vscode.TestMessage(result.message), ms);
  } else {
    run.skipped(item);
  }
}

class Runner {
  readonly controller = vscode.tests.createTestController("irls", "LLVM tests");
  readonly tree = new TestTree(this.controller);
  readonly output = new TestOutput();
  private readonly profile = this.controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, (request, token) =>
    this.run(request, token).then(() => undefined),
  );

  constructor(private readonly server: Server) {}

  /** One test that the user is looking at: its result is told at once, with the way to its output. */
  async runOne({ uri: text, line }: TestPlace): Promise<void> {
    const uri = vscode.Uri.parse(text);
    const options = { location: vscode.ProgressLocation.Notification, title: "Running the test", cancellable: true };
    // The explorer is not told of one RUN line: it would take that for the verdict of the file.
    const result = await vscode.window.withProgress(options, (_, token) =>
      line === undefined
        ? this.run(new vscode.TestRunRequest([this.tree.file(uri)], undefined, this.profile), token)
        : this.ask(uri, token, line),
    );
    if (!result || result.verdict === "cancelled") {
      return;
    }
    const parts = (["output", "log"] as const).filter((part) => result[part]);
    const tell = result.verdict === "passed" ? "showInformationMessage" : "showWarningMessage";
    void vscode.window[tell](withoutLinks(result.message), ...parts.map((part) => BUTTONS[part])).then((chosen) => {
      const part = parts.find((each) => BUTTONS[each] === chosen);
      return part && this.output.show(uri, part);
    });
  }

  /** Gives the last result. */
  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<TestResult | undefined> {
    const [items, run] = [this.tree.leaves(request), this.controller.createTestRun(request)];
    const stop = new vscode.CancellationTokenSource();
    const listeners = [token, run.token].map((each) => each.onCancellationRequested(() => stop.cancel()));
    let last: TestResult | undefined;
    items.forEach((item) => run.enqueued(item));
    await inParallel(items, WIDTH, async (item) => {
      if (item.uri && !stop.token.isCancellationRequested) {
        const began = Date.now();
        run.started(item);
        const result = (last = await this.ask(item.uri, stop.token));
        report(run, item, item.uri, result, Date.now() - began);
      }
    });
    run.end();
    vscode.Disposable.from(stop, ...listeners).dispose();
    return last;
  }

  private async ask(uri: vscode.Uri, token: vscode.CancellationToken, line?: number): Promise<TestResult> {
    try {
      const result = await this.server.execute("irls.runTest", { uri: uri.toString(), line }, token);
      if (result.verdict !== "cancelled") {
        this.output.keep(uri, result);
      }
      return result;
    } catch (error) {
      const nothing = { failures: [], output: "", outputLine: 0, log: "" };
      return token.isCancellationRequested
        ? { ...nothing, verdict: "cancelled", message: "The test was cancelled." }
        : { ...nothing, verdict: "error", message: describe(error) };
    }
  }
}

export function registerTesting(server: Server): vscode.Disposable {
  const runner = new Runner(server);
  const { controller, tree, output } = runner;
  server.overrides.set("irls.runTest", (place: TestPlace) => runner.runOne(place));
  vscode.workspace.textDocuments.forEach((document) => tree.see(document));

  /** For the item of the Test Explorer that it is given, or else the active editor. */
  const command = (name: string, run: (test: vscode.Uri) => Promise<unknown>) =>
    vscode.commands.registerCommand(name, async (item?: vscode.TestItem) => {
      const document = vscode.window.activeTextEditor?.document;
      const isOurs = document && (isServed(document) || document.uri.scheme === OUTPUT_SCHEME);
      const test = item?.uri ?? (isOurs ? testOf(document) : undefined);
      if (test) {
        await run(test).catch((error: unknown) => void vscode.window.showErrorMessage(describe(error)));
      } else {
        void vscode.window.showInformationMessage("This command needs the cursor in an LLVM IR file.");
      }
    });
  const show = (part: Part) => (test: vscode.Uri) => output.show(test, part);

  return vscode.Disposable.from(
    controller,
    tree,
    command("irls.runThisTest", (test) => runner.runOne({ uri: test.toString() })),
    command("irls.regenerateChecks", (test) => server.execute("irls.updateChecks", { uri: test.toString(), tell: true })),
    command("irls.showTestOutput", show("output")),
    command("irls.showTestLog", show("log")),
    vscode.workspace.registerTextDocumentContentProvider(OUTPUT_SCHEME, output),
    vscode.workspace.onDidOpenTextDocument((document) => tree.see(document)),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => contentChanges[0] && tree.see(document)),
    vscode.workspace.onDidCloseTextDocument((document) => tree.leave(document)),
  );
}
