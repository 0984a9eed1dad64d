import type { Preflight } from "preflight-wasm";
import type { Pane, Place, Span, Texts } from "../model.js";

/** A JSON Pointer into a pane. */
export interface Target {
  pane: Pane;
  pointer: string | undefined;
  label?: string | undefined;
  /** The pointer leads into the text as written, not into a snapshot's stored form. */
  literal?: boolean;
}

type Located = Span & { line: number };

/** Finds JSON Pointers in a text. Throws the core's refusal unless the text is exactly one strict JSON value. */
export function locate(preflight: Preflight, text: string, pointers: string[] = [], stored = false): Located[] {
  const ranges: [number, number][] = JSON.parse(preflight.call("locate", JSON.stringify({ text, pointers, stored })));
  if (ranges.length === 0) return [];

  // The module counts bytes; one pass over the text turns them into UTF-16 units and lines.
  const bytes = new TextEncoder().encode(text);
  const decoder = new TextDecoder();
  const positions = new Map<number, { index: number; line: number }>();
  let [from, index, line] = [0, 0, 1];
  for (const offset of ranges.flat().sort((a, b) => a - b)) {
    const between = decoder.decode(bytes.subarray(from, offset));
    [from, index, line] = [offset, index + between.length, line + between.split("\n").length - 1];
    positions.set(offset, { index, line });
  }
  const at = (offset: number) => positions.get(offset) ?? { index: 0, line: 1 };
  return ranges.map(([start, end]) => ({ start: at(start).index, end: at(end).index, line: at(start).line }));
}

/** Turns each list of targets into places, reading each pane once. Targets without a pointer drop out. */
export function findPlaces(preflight: Preflight, texts: Texts, lists: Target[][]): Place[][] {
  const places = new Map<Target, Place>();
  const wanted = lists.flat().filter((target) => target.pointer !== undefined);
  for (const pane of new Set(wanted.map((target) => target.pane))) {
    const targets = wanted.filter((target) => target.pane === pane);
    const stored = pane !== "requirements" && !targets[0]?.literal;
    const pointers = targets.map((target) => target.pointer ?? "");
    locate(preflight, texts[pane], pointers, stored).forEach((located, i) => {
      const target = targets[i];
      if (target) places.set(target, { ...located, pane, label: target.label });
    });
  }
  return lists.map((list) => list.flatMap((target) => places.get(target) ?? []));
}

/** Returns the place at a line and a column, which counts characters. */
export function placeAt(pane: Pane, text: string, line: number, column: number): Place {
  let start = 0;
  for (let i = 1; i < line; i++) start = text.indexOf("\n", start) + 1;
  for (let i = 1; i < column; i++) start += (text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1;
  return { pane, line, start, end: Math.min(start + 1, text.length) };
}
