import { element, find } from "./dom.js";
import type { Place, Tone } from "./model.js";

// For colour only: a key, a string, or any other scalar.
const TOKEN = /("(?:[^"\\]|\\.)*")(\s*:)?|[\w.+-]+/g;
const MAX_COLOURED_LINE = 4000;
// With lines this long on average, a line number helps nobody, and the Format button lights up.
const MINIFIED_LINE = 300;

/** A plain textarea, over a layer that paints the visible lines with colours, numbers and marks. */
export class Editor {
  readonly input: HTMLTextAreaElement;
  readonly #root: HTMLElement;
  readonly #paint: HTMLElement;
  readonly #gutter: HTMLElement;
  #lines: string[] = [];
  #marks = new Map<number, Tone>();

  constructor(root: HTMLElement, onEdit: () => void) {
    this.#root = root;
    this.input = find("textarea", root);
    this.#paint = element("div", "paint");
    this.#gutter = element("div", "gutter");
    this.#paint.ariaHidden = this.#gutter.ariaHidden = "true";
    this.input.before(this.#paint, this.#gutter);
    this.input.addEventListener("scroll", () => this.#draw());
    this.input.addEventListener("input", () => {
      this.#read();
      onEdit();
    });
    new ResizeObserver(() => this.#draw()).observe(this.input);
  }

  get text(): string {
    return this.input.value;
  }

  set text(text: string) {
    if (text === this.text) return;
    this.input.value = text;
    this.#read();
  }

  mark(marks: Map<number, Tone>): void {
    if (String([...marks]) === String([...this.#marks])) return; // a very long line is slow to lay out
    this.#marks = marks;
    this.#draw();
  }

  /** Selects a place and scrolls to it. */
  reveal({ start, end, line }: Place): void {
    this.input.setSelectionRange(start, end);
    this.input.focus({ preventScroll: true });
    this.input.scrollIntoView({ block: "nearest" });
    const text = this.#lines[line - 1] ?? "";
    const before = text.slice(0, start - this.text.lastIndexOf("\n", start - 1) - 1);
    this.input.scrollTo({
      top: (line - 1) * this.#lineHeight - this.input.clientHeight / 3,
      left: this.#width(before) - this.input.clientWidth / 2,
    });
  }

  get #lineHeight(): number {
    return Number.parseFloat(getComputedStyle(this.input).lineHeight);
  }

  #width(text: string): number {
    const ruler = element("span", "ruler", text);
    this.#paint.append(ruler);
    const width = ruler.offsetWidth;
    ruler.remove();
    return width;
  }

  #read(): void {
    this.#lines = this.text.split("\n");
    this.#root.classList.toggle("minified", this.text.length > MINIFIED_LINE * this.#lines.length);
    this.#draw();
  }

  #draw(): void {
    const { scrollTop, scrollLeft, clientHeight } = this.input;
    const height = this.#lineHeight;
    const first = Math.max(0, Math.floor(scrollTop / height) - 1);
    const visible = this.#lines.slice(first, first + Math.ceil(clientHeight / height) + 2);
    const tone = (i: number) => this.#marks.get(first + i + 1) ?? "";
    this.#paint.replaceChildren(...visible.map((line, i) => element("div", tone(i), colour(line))));
    this.#gutter.replaceChildren(...visible.map((_, i) => element("div", tone(i), String(first + i + 1))));
    this.#paint.style.textIndent = `${-scrollLeft}px`;
    this.#paint.style.top = this.#gutter.style.top = `${first * height - scrollTop}px`;
  }
}

function colour(line: string): Node | string {
  if (line.length > MAX_COLOURED_LINE) return line;
  const fragment = new DocumentFragment();
  let done = 0;
  for (const match of line.matchAll(TOKEN)) {
    const [whole, string, colon] = match;
    const token = string ?? whole;
    fragment.append(line.slice(done, match.index), element("span", colon ? "key" : string ? "string" : "word", token));
    done = match.index + token.length;
  }
  fragment.append(line.slice(done));
  return fragment;
}
