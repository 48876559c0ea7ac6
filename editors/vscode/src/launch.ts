// Finds the program to run as the server. Each failure is an error that says what to do.

import { execFile, type ExecFileException } from "node:child_process";
import { stat } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import type { Executable } from "vscode-languageclient/node";

const PATIENCE_S = 30;
// The default Python of macOS and of long-term Linux releases is often older than one installed beside it.
const PYTHONS = ["python3", "python", "py", "python3.14", "python3.13", "python3.12", "python3.11"];
const VERSION_CHECK = "import sys; sys.exit(sys.version_info < (3, 11))";

async function cause(command: string, error: ExecFileException): Promise<string> {
  const isName = path.basename(command) === command;
  const found = isName ? undefined : await stat(command).catch(() => undefined);
  if (found?.isDirectory()) {
    return "it is a folder";
  }
  if (error.code === "ENOENT" || error.code === "ENOTDIR") {
    const missing = isName ? "there is no such program on PATH" : "the file does not exist";
    return found ? "the interpreter that its first line names is missing" : missing;
  }
  if (error.code === "EACCES") {
    return "it is not executable";
  }
  if (error.killed) {
    return `it did not answer --version in ${PATIENCE_S} seconds`;
  }
  const said = error.stderr?.trim().split("\n").at(-1)?.slice(0, 200);
  return `--version failed (${error.code ?? error.signal})${said ? ` with "${said}"` : ""}`;
}

/** Why the command fails, or undefined where it succeeds. */
async function failure(command: string, args: string[], cwd: string): Promise<string | undefined> {
  try {
    await promisify(execFile)(command, args, { cwd, timeout: PATIENCE_S * 1000 });
  } catch (error) {
    return cause(command, error as ExecFileException);
  }
}

/** `bundle` is also the working directory, since Windows looks there for programs: it must not be the workspace. */
export async function findServer(program: string, bundle: string): Promise<Executable> {
  if (program) {
    const why = await failure(program, ["--version"], bundle);
    if (!why) {
      return { command: program, args: ["--stdio"], options: { cwd: bundle } };
    }
    throw new Error(
      `Cannot run "${program}": ${why}. Correct the setting irls.path, or clear it to use the bundled server.`,
    );
  }
  for (const command of PYTHONS) {
    if (!(await failure(command, ["-I", "-c", VERSION_CHECK], bundle))) {
      // -S keeps installed packages out, so that the server runs with exactly what was bundled.
      const options = { cwd: bundle, env: { ...process.env, PYTHONPATH: bundle } };
      return { command, args: ["-S", "-m", "irls", "--stdio"], options };
    }
  }
  throw new Error(
    "irls needs Python 3.11 or newer, and found none on PATH. Install Python, or set irls.path to an installed irls.",
  );
}
