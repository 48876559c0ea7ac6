// Reads the settings. No program is ever taken from an untrusted workspace, and no test runs there.

import os from "node:os";
import path from "node:path";
import * as vscode from "vscode";
import { capabilities, contributes } from "../package.json";

const KEYS = contributes.configuration.flatMap((group) => Object.keys(group.properties));
const PROGRAMS = capabilities.untrustedWorkspaces.restrictedConfigurations;

/** A bare name is left for PATH. */
function expand(program: string): string {
  if (path.basename(program) === program) {
    return program;
  }
  const folder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  return path.resolve(folder ?? os.homedir(), program.replace(/^~(?=[/\\])/, os.homedir()));
}

function read(key: string): unknown {
  const configuration = vscode.workspace.getConfiguration();
  if (key === "irls.test.enable" && !vscode.workspace.isTrusted) {
    return false;
  }
  if (!PROGRAMS.includes(key)) {
    return configuration.get(key);
  }
  // VS Code's own restriction goes by the key as written, and so misses `"irls": {"path": ...}`.
  const value = vscode.workspace.isTrusted ? configuration.get(key) : (configuration.inspect(key)?.globalValue ?? "");
  return typeof value === "string" ? expand(value.trim()) : value;
}

/** Opens the page on which `irls.path` takes effect. In a remote window, the user's page does not list it. */
export async function openPathSetting(): Promise<void> {
  const { workspaceValue } = vscode.workspace.getConfiguration().inspect("irls.path") ?? {};
  const outside = vscode.env.remoteName ? "Remote" : "Global";
  const page = workspaceValue !== undefined && vscode.workspace.isTrusted ? "Workspace" : outside;
  await vscode.commands.executeCommand(`workbench.action.open${page}Settings`, { query: "irls.path" });
}

/** The user's own irls, or "" for the bundled one. */
export function serverPath(): string {
  const value = read("irls.path");
  return typeof value === "string" ? value : "";
}

/** The `irls` section. It holds declared keys only, so that no other spelling of a program's key gets through. */
export function serverSettings(): Record<string, unknown> {
  const keys = KEYS.filter((key) => key !== "irls.path");
  return Object.fromEntries(keys.map((key) => [key.slice("irls.".length), read(key)]));
}
