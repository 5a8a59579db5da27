// The form, and its copy in the address. That is in the fragment, which a browser sends to no server.

import { $ } from "./view.js";

const selects = ["target", "mode"];

export function readForm() {
  const [source, target, mode, within] = ["source", ...selects, "within"].map((id) => $(id).value);
  return { source, target, mode, within: within.trim(), precompute: $("precompute").checked };
}

export function fillForm(form) {
  if ($("source").value !== form.source) $("source").value = form.source; // which empties the undo history
  for (const id of selects) {
    const select = $(id);
    select.querySelector("option[hidden]")?.remove();
    select.value = form[id] || select.options[0].value;
    // A name that is not on offer stays in the form, for the server to refuse.
    if (select.selectedIndex < 0) select.add(Object.assign(new Option(form[id], form[id], false, true), { hidden: true }));
  }
  $("within").value = form.within ?? "";
  $("precompute").checked = Boolean(form.precompute);
}

export function address() {
  const form = readForm();
  const fields = new URLSearchParams({ source: form.source });
  for (const id of selects) if ($(id).selectedIndex > 0) fields.set(id, form[id]);
  if (form.within) fields.set("within", form.within);
  if (form.precompute) fields.set("precompute", "1");
  return `${location.origin}${location.pathname}#${fields}`;
}

// Returns the form that the address holds. With no source of its own, it gets the first example.
export function readAddress() {
  const { source, target, mode, within, precompute } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return {
    source: source ?? $("examples").options[1].value,
    target,
    mode: mode === "written" ? "as-written" : mode, // as links that people have kept spell it
    within,
    precompute: ["1", "true"].includes(precompute),
  };
}

// Puts the form in the address: in place, or as a new step that Back takes back.
export function saveAddress(how = "replaceState") {
  try {
    history[how](null, "", address());
  } catch {} // Safari limits how often; Copy link does not depend on it
}
