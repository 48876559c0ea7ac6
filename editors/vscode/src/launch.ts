// Finds the program to run as the server. Each failure is an error that says what to do.

import { execFile } from "node:child_process";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import type { Executable } from "vscode-languageclient/node";

// The default Python of macOS and of long-term Linux releases is often older than one installed beside it.
const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const VERSION_CHECK = "import sys; sys.exit(sys.version_info < (3, 11))";

async function succeeds(command: string, args: string[], cwd: string): Promise<boolean> {
  return promisify(execFile)(command, args, { cwd, timeout: 30_000 }).then(
    () => true,
    () => false,
  );
}

function expand(program: string): string {
  if (path.basename(program) === program) {
    return program;
  }
  const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  return path.resolve(folder ?? os.homedir(), program.replace(/^~(?=[/\\])/, os.homedir()));
}

/** `bundle` is also the working directory, since Windows looks there for programs: it must not be the workspace. */
export async function findServer(program: string, bundle: string): Promise<Executable> {
  if (program) {
    const command = expand(program);
    if (await succeeds(command, ["--version"], bundle)) {
      return { command, args: ["--stdio"], options: { cwd: bundle } };
    }
    throw new Error(`Cannot run "${command}". Correct the setting irls.path, or clear it to use the bundled server.`);
  }
  for (const command of PYTHONS) {
    if (await succeeds(command, ["-I", "-c", VERSION_CHECK], bundle)) {
      // -S keeps installed packages out, so that the server runs with exactly what was bundled.
      const options = { cwd: bundle, env: { ...process.env, PYTHONPATH: bundle } };
      return { command, args: ["-S", "-m", "irls", "--stdio"], options };
    }
  }
  throw new Error(
    "irls needs Python 3.11 or newer, and found none on PATH. Install Python, or set irls.path to an installed irls.",
  );
}
