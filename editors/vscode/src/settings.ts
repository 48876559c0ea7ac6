// Reads the settings. No program is ever taken from an untrusted workspace.

import * as vscode from "vscode";
import { capabilities, contributes } from "../package.json";

const KEYS = contributes.configuration.flatMap((group) => Object.keys(group.properties));
const PROGRAMS = capabilities.untrustedWorkspaces.restrictedConfigurations;

function read(key: string): unknown {
  const configuration = vscode.workspace.getConfiguration();
  // VS Code's own restriction goes by the key as written, and so misses `"irls": {"path": ...}`.
  if (PROGRAMS.includes(key) && !vscode.workspace.isTrusted) {
    return configuration.inspect(key)?.globalValue ?? "";
  }
  return configuration.get(key);
}

/** The user's own irls, or "" for the bundled one. */
export function serverPath(): string {
  const value = read("irls.path");
  return typeof value === "string" ? value.trim() : "";
}

/** The `irls` section. It holds declared keys only, so that no other spelling of a program's key gets through. */
export function serverSettings(): Record<string, unknown> {
  const keys = KEYS.filter((key) => key !== "irls.path");
  return Object.fromEntries(keys.map((key) => [key.slice("irls.".length), read(key)]));
}
