// Ties the page's controls to what they do.

import { curlCommand } from "./api.js";
import { indent } from "./editor.js";
import { chooseExample, followUndo } from "./examples.js";
import { address, fillForm, readAddress } from "./form.js";
import { takeKey } from "./key.js";
import { checkServer, latest, refresh, shownLength, watchServer } from "./report.js";
import { run } from "./run.js";
import { $, say } from "./view.js";

const mostTyped = 40; // characters between two reports

async function copy(what, text) {
  try {
    await navigator.clipboard.writeText(text);
    say(`Copied the ${what}`);
  } catch {
    // There is no clipboard over plain HTTP, except on localhost.
    $("copy-text").value = text;
    $("copy-by-hand").showModal();
    $("copy-text").select();
  }
}

async function copyBody(what, wrap) {
  const { body } = await latest;
  if (body) await copy(what, wrap(body));
}

$("source").addEventListener("beforeinput", indent);
$("source").addEventListener("input", ({ inputType }) => {
  $("examples").selectedIndex = 0;
  followUndo(inputType);
  const pasted = inputType === "insertFromPaste" || $("source").value.length > shownLength + mostTyped;
  refresh({ typing: !pasted });
});
for (const id of ["target", "mode", "precompute"]) $(id).addEventListener("change", () => refresh());
$("within").addEventListener("input", () => refresh({ typing: true }));
$("examples").addEventListener("change", chooseExample);
$("form").addEventListener("submit", (event) => event.preventDefault());
$("unlock").addEventListener("submit", (event) => {
  event.preventDefault();
  takeKey();
  refresh();
  checkServer();
});

// The second click of a double click starts no second run, and answers no question that the first has raised.
$("run").addEventListener("click", ({ detail }) => detail > 1 || run());
$("consent").addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  const shortcut = event.ctrlKey || event.metaKey;
  // A held Enter would press the focused button again and again.
  if (shortcut || (event.repeat && event.target !== $("source"))) event.preventDefault();
  if (shortcut && !event.repeat) run();
});

$("copy-json").addEventListener("click", () => copyBody("JSON", (body) => `${body}\n`));
$("copy-curl").addEventListener("click", () => copyBody("curl command", curlCommand));
$("share").addEventListener("click", () => copy("link", address()));
addEventListener("focus", checkServer); // as when its reader has just registered an agent in a terminal
addEventListener("hashchange", () => {
  fillForm(readAddress());
  $("examples").selectedIndex = 0;
  refresh();
});

const opening = readAddress();
fillForm(opening);
if (opening.source === $("examples").options[1].value) $("source").select(); // so that typing replaces it
refresh();
watchServer();
