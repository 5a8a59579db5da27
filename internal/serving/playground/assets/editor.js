// The text area, and behind it a copy of its text that gives it its height and its marks.

const source = document.getElementById("source");
const mirror = document.getElementById("mirror");
const longText = 200; // is set in smaller type
const level = "    "; // of indentation

// The server counts bytes of UTF-8, and the browser counts units of UTF-16.
function locate({ start, end }) {
  const bytes = new TextEncoder().encode(source.value);
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  return [start, end].map((offset) => decoder.decode(bytes.subarray(0, offset)).length);
}

let fault; // the span of the error on show

// Marks the place of an error, or with none clears the mark.
export function markError(error) {
  fault = error?.line && error;
  mark(fault, "error");
}

// Marks what a task computes. With no task, the error's mark comes back.
export function markOrigin(span) {
  if (span) mark(span, "origin");
  else mark(fault, "error");
}

function mark(span, className) {
  const text = source.value + "\n"; // so that a last empty line has height
  source.parentNode.classList.toggle("long", text.length > longText);
  if (!span) return mirror.replaceChildren(text);
  const [start, end] = locate(span);
  const marked = Object.assign(document.createElement("mark"), { className, textContent: text.slice(start, end) });
  mirror.replaceChildren(text.slice(0, start), marked, text.slice(end));
}

// Scrolls the editor, and not the page, until the mark is in view.
export function revealMark() {
  const marked = mirror.querySelector("mark");
  if (!marked) return;
  const editor = source.parentNode;
  editor.scrollTop += marked.getBoundingClientRect().top - editor.getBoundingClientRect().top - editor.clientHeight / 2;
}

export function select(span) {
  source.focus();
  source.setSelectionRange(...locate(span));
  markError(span);
  revealMark();
}

// Replaces the text as a paste would, so that undo brings the old text back.
export function replaceText(text) {
  if (text === source.value) return;
  const focused = document.activeElement;
  source.focus({ preventScroll: true });
  source.select();
  document.execCommand("insertText", false, text);
  focused?.focus({ preventScroll: true });
}

// Enter keeps a line's indentation, and deepens it after a colon. Backspace takes a level
// back. Tab is left alone, since it is how a keyboard leaves the editor.
export function indent(event) {
  if (!["insertLineBreak", "deleteContentBackward"].includes(event.inputType)) return;
  const { value, selectionStart: caret, selectionEnd } = source;
  const line = value.slice(value.slice(0, caret).lastIndexOf("\n") + 1, caret);
  const [margin] = line.match(/^[ \t]*/);
  if (event.inputType === "insertLineBreak") {
    const code = line.replace(/("(?:\\.|[^"\\])*"|'[^']*')|#.*/g, "$1"); // without its comment
    const deeper = !code.trimEnd().endsWith(":") ? "" : margin.endsWith("\t") ? "\t" : level;
    // The browser breaks the line itself, since only then does it scroll to the caret.
    if (margin || deeper) source.addEventListener("input", () => document.execCommand("insertText", false, margin + deeper), { once: true });
  } else if (caret === selectionEnd && /^ +$/.test(line)) {
    event.preventDefault();
    source.setSelectionRange(caret - (line.length % level.length || level.length), caret);
    document.execCommand("delete");
  }
}
