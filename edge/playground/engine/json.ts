declare global {
  interface JSON {
    rawJSON(text: string): object;
  }
}

/** JSON.parse, but a number that JavaScript would respell or round keeps its text for JSON.stringify. */
export function parseExactly<T>(text: string): T {
  return JSON.parse(text, (_key, value: unknown, context?: { source?: string }) =>
    typeof value === "number" && context?.source && context.source !== String(value)
      ? JSON.rawJSON(context.source)
      : value,
  );
}

/** Writes a value on one line if that is short, and indented otherwise. */
export function display(value: unknown): string {
  const indented = JSON.stringify(value, null, 2);
  const flat = indented.replace(/\n */g, " ");
  return flat.length <= 56 ? flat : indented;
}
