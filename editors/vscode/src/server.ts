// The life of the server process. Starts and stops are queued, so at most one server runs.

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { relink, SCHEME, shown } from "./bitcode";
import { findServer } from "./launch";
import type { Commands, State } from "./protocol";
import { serverPath, serverSettings } from "./settings";
import { describe } from "./text";

const ASK_FOR_STATUS: lsp.StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { irlsStatus: true };
  },
  initialize() {},
  clear() {},
  getState: () => ({ kind: "static" }),
};

/** Diff views and the like are left out: they cannot be edited, and each would cost an analysis. */
export const DOCUMENTS = ["file", "untitled", SCHEME].map((scheme) => ({ scheme, language: "llvm" }));

export function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENTS, document) > 0;
}

const REMEDIES =
  "[Open Settings](command:irls.openPathSetting) · [Show Log](command:irls.showLog) · [Try Again](command:irls.restart)";

/**
 * Quiet unless it runs. The stock client retries a failed start five times, with three pop-ups for each, and shows a
 * stack trace for a message that a stop overtakes.
 */
class Client extends lsp.LanguageClient {
  private started = false;

  override async start(): Promise<void> {
    await super.start();
    this.started = true;
  }

  override dispose(timeout?: number): Promise<void> {
    this.started = false;
    return super.dispose(timeout);
  }

  override error(message: string, data?: unknown, showNotification?: boolean | "force"): void {
    super.error(message, data, this.started && showNotification);
  }

  override createDefaultErrorHandler(maxRestartCount?: number): lsp.ErrorHandler {
    const stock = super.createDefaultErrorHandler(maxRestartCount);
    return {
      error: (...report) => stock.error(...report),
      closed: () => (this.started ? stock.closed() : { action: lsp.CloseAction.DoNotRestart }),
    };
  }
}

export class Server {
  readonly log = vscode.window.createOutputChannel("irls", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when the server starts or stops, and when a document's analysis does. */
  readonly onDidChange = this.changed.event;
  private readonly states = new Map<string, State>();
  private client?: lsp.LanguageClient;
  private program = "";
  private launching = false;
  private queue = Promise.resolve();
  private withdrawHelp?: () => void;
  private wanted = false;
  /** Commands of the server's lenses and actions that the extension carries out in its own way. */
  readonly overrides = new Map<string, (argument: never) => Promise<void>>();

  constructor(private readonly bundle: string) {}

  state(document: vscode.TextDocument): State | "starting" | "stopped" {
    if (this.client?.isRunning()) {
      return this.states.get(document.uri.toString()) ?? "starting";
    }
    return this.launching || this.client?.state === lsp.State.Starting ? "starting" : "stopped";
  }

  /** The first call starts it. A workspace that only holds `.ll` files needs no server to list its tests. */
  want(): void {
    if (!this.wanted) {
      void this.restart();
    }
  }

  restart(): Promise<void> {
    this.wanted = true;
    this.program = serverPath();
    this.queue = this.queue.then(async () => {
      this.withdrawHelp?.();
      this.launching = true;
      this.changed.fire();
      await this.stop();
      await this.start().catch((error: unknown) => this.offerHelp(error));
      this.launching = false;
      this.changed.fire();
    });
    return this.queue;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that does not answer is killed by the client, which is all that stopping needs.
    await client?.dispose().catch((error: unknown) => this.log.warn(describe(error)));
  }

  async applySettings(): Promise<void> {
    if (this.wanted && serverPath() !== this.program) {
      return this.restart();
    }
    await this.queue;
    if (this.client?.isRunning()) {
      const settings = { irls: serverSettings() };
      await this.client.sendNotification(lsp.DidChangeConfigurationNotification.type, { settings });
    }
  }

  async execute<C extends keyof Commands>(
    command: C,
    argument: Commands[C]["argument"],
    cancellation?: vscode.CancellationToken,
  ) {
    this.want();
    await this.queue;
    if (!this.client?.isRunning()) {
      throw new Error('The irls server is not running. Run "irls: Restart Server".');
    }
    const request = { command, arguments: [argument] };
    const result: unknown = await this.client.sendRequest(lsp.ExecuteCommandRequest.type, request, cancellation);
    return result as Commands[C]["result"];
  }

  private async start(): Promise<void> {
    const executable = await findServer(this.program, this.bundle);
    this.log.info(`Starting ${[executable.command, ...(executable.args ?? [])].join(" ")}`);
    const client = new Client("irls", "irls", executable, {
      documentSelector: DOCUMENTS,
      outputChannel: this.log,
      initializationOptions: serverSettings,
      initializationFailedHandler: () => false,
      uriConverters: { code2Protocol: (uri) => uri.toString(), protocol2Code: (uri) => shown(vscode.Uri.parse(uri)) },
      middleware: {
        async provideHover(document, position, token, next) {
          const hover = await next(document, position, token);
          hover?.contents.forEach(relink);
          return hover;
        },
        async resolveInlayHint(item, token, next) {
          const hint = await next(item, token);
          relink(hint?.tooltip);
          return hint;
        },
        executeCommand: (command, args, next): unknown =>
          this.overrides.get(command)?.(args[0] as never) ?? next(command, args),
        workspace: {
          configuration: ({ items }) => items.map(serverSettings),
          // `applySettings` sends them. The client's own notice would race the restart for a new `irls.path`.
          didChangeConfiguration: () => Promise.resolve(),
        },
      },
    });
    client.registerFeature(ASK_FOR_STATUS);
    client.onNotification("irls/status", ({ uri, state }: { uri: string; state: State }) => {
      this.states.set(vscode.Uri.parse(uri).toString(), state);
      this.changed.fire();
    });
    client.onDidChangeState(() => {
      this.states.clear();
      this.changed.fire();
    });
    this.client = client;
    await client.start().catch(() => {
      throw new Error("The irls server stopped as it started. See why in the log, or set irls.path to another irls.");
    });
  }

  /** Shown as progress, the one kind of notification that an extension can take back once it no longer holds. */
  private offerHelp(error: unknown): void {
    this.log.error(describe(error));
    const withdrawn = new Promise<void>((resolve) => (this.withdrawHelp = resolve));
    const options = { location: vscode.ProgressLocation.Notification, cancellable: true };
    void vscode.window.withProgress(options, (progress) => {
      progress.report({ message: `${describe(error)} ${REMEDIES}`, increment: 100 });
      return withdrawn;
    });
  }
}
