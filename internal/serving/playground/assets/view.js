// Shows a report from the server. Its text goes in only as text.

import { markError, revealMark, select } from "./editor.js";
import { Picture } from "./picture.js";

export const $ = (id) => document.getElementById(id);

export const pictures = { written: new Picture($("written")), planned: new Picture($("planned")) };

const costs = ["rounds", "tasks"];

const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

export function say(text, tone = "") {
  if (text !== $("status").textContent) $("status").textContent = text; // or a screen reader would say it again
  $("status").className = tone;
}

export function show(report) {
  const { error, written, planned } = report;
  showProblems($("problems"), error);
  $("source").setAttribute("aria-invalid", Boolean(error?.line));
  showValue(report);
  showFact("reading", report.reading);
  for (const cost of costs) showCost(cost, written?.[cost], written && planned[cost]); // a first stage's are not the program's

  $("run").disabled = !report.runs;
  $("copy-curl").disabled = !report.runs || !report.body;
  $("copy-json").disabled = $("json").hidden = !report.body;
  $("body").textContent = report.body ?? "";
  $("notes").hidden = !report.notes;
  $("notes").textContent = report.notes?.join("\n") ?? "";

  // Through an error the last pictures stay, faded, so that typing does not shake the page.
  $("plans").inert = !planned;
  if (!error) $("plans").hidden = !planned;
  $("stages").hidden = true;
  if (!planned) return;
  $("written").hidden = !written;
  pictures.written.show(written ?? {});
  showStages([planned]);
  pictures.written.open();
}

// Draws one of a run's stages so far. Unless there is only one, it lists them, each with why it ends.
export function showStages(drawings, { shown = drawings.length - 1, ended = false } = {}) {
  const staged = drawings.length > 1 || Boolean(drawings[0].cut);
  $("stage").textContent = staged ? `Stage ${shown + 1}` : "Planned";
  $("stages").hidden = !staged;
  if (staged) $("answers").hidden = true; // which names the tasks of a single body
  $("stages").replaceChildren(...drawings.map(({ cut }, index) => {
    const button = element("button", "", `Stage ${index + 1}`);
    button.setAttribute("aria-current", index === shown);
    button.disabled = !ended; // until then, the picture belongs to the stage that is running
    button.onclick = () => {
      showStages(drawings, { shown: index, ended });
      $("stages").querySelectorAll("button")[index].focus();
    };
    const item = element("li", "", "");
    item.append(button, cut ? `ends at ${cut}` : index < drawings.length - 1 ? "ends, and the rest is planned from its answers" : "is the last");
    return item;
  }));
  if (!ended) $("stages").scrollTop = $("stages").scrollHeight;
  if (ended && staged) for (const cost of costs) showCost(cost, undefined, drawings.reduce((sum, drawing) => sum + drawing[cost], 0));

  if (drawings[shown].boxes?.[0].state) return pictures.planned.fillIn(drawings[shown]);
  pictures.planned.show(drawings[shown]);
  pictures.planned.open();
}

// Shows what is known of the answer, from a report or from the verdict on a run.
export function showValue({ value, unknown, fraction, doubt = "", answers = [] }) {
  showFact("value", unknown ? "not known yet" : value);
  $("value").className = unknown ? "unknown" : value?.length > 24 ? "long" : "";
  $("fraction").textContent = fraction ? `= ${fraction}` : "";
  $("doubt").textContent = doubt;
  $("answers").hidden = answers.length === 0;
  $("answers").replaceChildren(...answers.map((answer) => element("li", "", answer)));
}

// Shows why a run failed, or with no error hides that.
export function showFailures(error) {
  showProblems($("failures"), error);
  revealMark();
}

// Lists calls, each with its fate if it has one.
export function showWrites(list, writes) {
  list.replaceChildren(...writes.map(({ call, fate }) => {
    const item = element("li", "", fate ? `${call}: ` : call);
    if (fate) item.append(element("strong", "", fate));
    return item;
  }));
}

export function showTools(agents) {
  $("tools").replaceChildren(...agents.flatMap(({ title, tools }) => [element("dt", "", title), element("dd", "", tools.join("\n"))]));
}

// Stops what is shown from pointing into a source that has changed since.
export function detach() {
  showFailures();
  for (const place of document.querySelectorAll(".place")) place.onclick = null;
  for (const name in pictures) pictures[name].detach();
}

function showProblems(list, error) {
  list.hidden = !error;
  markError(error);
  list.replaceChildren(...(error ? [error, ...(error.others ?? [])] : []).map(problem));
}

// An error has a place in the source, or a way to retry, or neither.
function problem(error) {
  const parts = $("problem").content.cloneNode(true);
  const button = error.retry
    ? { textContent: "Try now", title: "", onclick: error.retry }
    : { hidden: !error.line, textContent: `${error.line}:${error.column}`, onclick: () => select(error) };
  Object.assign(parts.querySelector(".place"), button);
  parts.querySelector(".message").textContent = error.message;
  parts.querySelector(".hint").textContent = error.hint ?? "";
  return parts;
}

function showFact(id, ...content) {
  $(`${id}-fact`).hidden = !content[0];
  $(id).replaceChildren(...content.filter(Boolean));
}

function showCost(id, before, after) {
  if (!after) return showFact(id);
  const was = before && before !== after && element("span", "was", `${before.toLocaleString("en")} → `);
  const now = element("span", after < before ? "better" : "", after.toLocaleString("en"));
  showFact(id, ...(was ? [was, now] : [now]));
}
