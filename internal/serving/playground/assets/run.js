// The Run button: one press sends the plan once, and shows what became of it.

import { Refused, Unauthorized, call } from "./api.js";
import { readForm } from "./form.js";
import { latest, noteTrouble, refresh } from "./report.js";
import { follow, insist, isFinished } from "./router.js";
import { $, pictures, say, showFailures, showValue, showWrites } from "./view.js";

let busy = false;

export async function run() {
  if (busy) return;
  setBusy(true);
  try {
    // A fresh report has the agents' present ids, and none of the last run's numbers.
    const signal = refresh();
    const report = await latest;
    if (report.error instanceof Unauthorized) $("key").focus();
    if (report.runs && (!report.writes || (await consent(report.writes, signal)))) await send(report, signal);
  } finally {
    setBusy(false);
  }
}

// A button that was really disabled would lose the focus.
function setBusy(value) {
  busy = value;
  $("run").setAttribute("aria-disabled", value);
}

async function consent(writes, signal) {
  const dialog = $("consent");
  showWrites($("writes"), writes);
  dialog.returnValue = "";
  dialog.showModal();
  signal.addEventListener("abort", () => dialog.close(""));
  await new Promise((resolve) => (dialog.onclose = resolve));
  return dialog.returnValue === "run" && !signal.aborted;
}

// Once the form has changed, which aborts outdated, the page no longer shows the run.
// One with writes is still followed to its end, so that their fate can be told.
async function send({ body, planned, writes }, outdated) {
  const form = readForm();
  const signal = writes ? undefined : outdated;
  const whileShown = (show) => (...args) => outdated.aborted || show(...args);
  const light = whileShown((task, state) => pictures.planned.light(task, state));
  let progress = "Sending the plan to the router…";
  const tell = whileShown((outage) => (outage ? say(`${outage.message} The run may still be going on, so this page will keep asking.`, "bad") : say(progress)));
  const onRound = whileShown((round) => {
    progress = `Running round ${round} of ${planned.rounds}…`;
    pictures.planned.follow();
    tell();
  });

  for (const task of planned.boxes.keys()) light(task, "pending");
  record(writes?.map((write) => ({ ...write, fate: "waiting…" })));
  tell();
  let tasks;
  try {
    const ticket = crypto.getRandomValues(new Uint32Array(4)).join("-"); // by which the server knows a repeat
    tasks = await call(`playground/run/${ticket}`, { body, signal });
    await follow(tasks, planned, { signal, light, onRound, onOutage: tell });
    const verdict = await insist("playground/check", { body: JSON.stringify({ ...form, tasks }), signal, onOutage: tell });
    if (!verdict.planned) throw verdict.error;
    record(verdict.writes);
    whileShown(showVerdict)(verdict);
  } catch (error) {
    const refused = !tasks && error instanceof Refused;
    const fate = (task) => (refused ? "not made" : tasks?.[task].state === "completed" ? "made" : "may have been made");
    record(writes?.map((write) => ({ ...write, fate: fate(write.task) })));
    if (outdated.aborted) return;
    for (const task of planned.boxes.keys()) if (!isFinished(tasks?.[task])) light(task, refused ? "skipped" : "unknown");
    say(refused ? "Nothing was run." : "How the run ended is not known.", "bad");
    showFailures({ message: error.message });
    noteTrouble(error);
    if (error instanceof Unauthorized) return $("key").focus();
  }
  // On a phone the verdict starts at the foot of the screen, or below it.
  if (!outdated.aborted) for (const id of ["failures", "status"]) $(id).scrollIntoView({ block: "nearest" });
}

function showVerdict(verdict) {
  pictures.planned.fillIn(verdict.planned);
  if (verdict.error) {
    say("The run failed.", "bad");
    showFailures(verdict.error);
  } else {
    showValue(verdict);
    say(verdict.agreement, "good");
  }
}

// The list of writes outlasts any change to the form, until other writes are sent.
function record(writes) {
  if (!writes) return;
  showWrites($("fates"), writes);
  $("ledger").hidden = false;
}
