// The form that asks for the server's API key.

import { hasKey, setKey } from "./api.js";
import { $ } from "./view.js";

const help = $("key-help").textContent;

// The focus stays where it is, or the rest of a calculation would be typed as the key.
export function askForKey() {
  if (hasKey()) Object.assign($("key-help"), { textContent: "The server refused that key.", className: "bad" });
  $("unlock").hidden = false;
}

// The focus stays in the key's field until the server accepts it, so that a second try is not typed into the program.
export function takeKey() {
  setKey($("key").value.trim());
  $("unlock").reset();
  $("key").focus();
  Object.assign($("key-help"), { textContent: help, className: "" });
}

export function stopAskingForKey() {
  if ($("unlock").contains(document.activeElement)) $("source").focus();
  $("unlock").hidden = true;
}
