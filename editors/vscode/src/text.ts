// Keeps IR as plain text in the places where VS Code reads markup. A quoted name can hold anything.

/** Notifications turn `[text](command:...)` into a link, and have no escape for it. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

/** Pickers turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, "\\$&");
}

export function describe(error: unknown): string {
  return withoutLinks(error instanceof Error ? error.message : String(error));
}

/** A terminal acts on escape sequences, which a tool's output can hold. */
export function withoutControls(text: string): string {
  return text.replace(/(?!\t)\p{Cc}/gu, "\ufffd");
}
