// Keeps the report on show in step with the form, and with the server and its agents.

import { Unauthorized, Unavailable, call, retryMillis, sleep } from "./api.js";
import { revealMark } from "./editor.js";
import { readForm, saveAddress } from "./form.js";
import { askForKey, stopAskingForKey } from "./key.js";
import { $, detach, say, show, showTools } from "./view.js";

const typingMillis = 60;

// Whatever is under way for the form as it stands. A change aborts it, so an
// answer that comes late is never shown.
let current = new AbortController();
// The report for the form as it stands, once it has come. Buttons wait for it.
export let latest = Promise.resolve({});
export let shownLength = 0; // of the source of the report on show
let trouble; // with the server or its key, for as long as the page tells of it
let listed; // the server's agents, as JSON
let checks = 0;

// Asks for the report anew. The signal that it returns aborts when that is out of date.
export function refresh({ typing = false } = {}) {
  current.abort();
  const { signal } = (current = new AbortController());
  trouble = undefined;
  detach();
  say("");
  document.body.classList.add("waiting");
  latest = sleep(typing ? typingMillis : 0).then(() => update(signal, typing));
  return signal;
}

async function update(signal, typing) {
  if (signal.aborted) return {};
  saveAddress();
  const report = await compile(signal);
  if (signal.aborted) return {};
  const { error } = report;
  if (error instanceof Unavailable) Object.assign(error, { hint: "This page will keep trying.", retry: () => refresh() });
  noteTrouble(error);
  show(report);
  shownLength = $("source").value.length;
  if (!typing) revealMark(); // or it would take the caret out of view
  document.body.classList.remove("waiting");
  return report;
}

async function compile(signal) {
  const form = readForm();
  if (!form.source.trim()) return {};
  return call("playground/compile", { body: JSON.stringify(form), signal }).catch((error) => ({ error }));
}

// If an error on show is of a kind that passes, has the page refreshed when it does.
export function noteTrouble(error) {
  if (error instanceof Unauthorized) askForKey();
  if (error instanceof Unauthorized || error instanceof Unavailable) trouble = error;
}

// Asks which agents there are, which also tells whether the server is there and takes the key.
export async function checkServer() {
  const check = ++checks;
  const agents = await call("playground/agents").catch((error) => error);
  if (check < checks) return; // it may have gone out with an earlier key
  const failed = agents instanceof Error;
  if (agents instanceof Unauthorized) askForKey();
  if (!failed) stopAskingForKey();
  if (trouble && agents.constructor !== trouble.constructor) refresh({ typing: true });
  if (failed || JSON.stringify(agents) === listed) return;

  listed = JSON.stringify(agents);
  showTools(agents);
  // The results of a run stay on show, unless the program now means something else.
  const { signal } = current;
  const [before, now] = await Promise.all([latest, compile(signal)]);
  if (now.error instanceof Unavailable) listed = undefined;
  else if (!signal.aborted && JSON.stringify(before) !== JSON.stringify(now)) refresh({ typing: true });
}

export async function watchServer() {
  for (;;) {
    if (!document.hidden) await checkServer();
    await sleep(retryMillis);
  }
}
