// The examples, each of which replaces the whole form.

import { replaceText } from "./editor.js";
import { fillForm, readForm, saveAddress } from "./form.js";
import { refresh } from "./report.js";
import { $ } from "./view.js";

// The form before and after each example. A browser's undo knows only of the text.
const swaps = [];
let lastText = "";

export function chooseExample() {
  const { value, dataset, index } = $("examples").selectedOptions[0];
  if (!value) return;
  const before = readForm();
  saveAddress();
  replaceText(value);
  fillForm({ source: value, ...dataset });
  swaps.push([before, readForm()]);
  saveAddress("pushState");
  $("examples").selectedIndex = index; // which the change of text has cleared
  refresh();
}

// Hears each change of the text, and takes the settings along where that undoes or redoes an example.
export function followUndo(inputType) {
  const [from, to] = [lastText, (lastText = $("source").value)];
  if (!inputType?.startsWith("history")) return;
  const steps = swaps.map(([before, after]) => (inputType === "historyUndo" ? [after, before] : [before, after]));
  const step = steps.findLast(([left, reached]) => left.source === from && reached.source === to);
  if (step) fillForm(step[1]);
}
