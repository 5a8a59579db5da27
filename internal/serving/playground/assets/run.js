// The Run button: one press sends each stage of the plan once, and shows what became of it.

import { Refused, Unauthorized, call } from "./api.js";
import { readForm } from "./form.js";
import { latest, noteTrouble, refresh } from "./report.js";
import { follow, insist, isFinished } from "./router.js";
import { $, pictures, say, showFailures, showStages, showValue, showWrites } from "./view.js";

let busy = false;

export async function run() {
  if (busy) return;
  setBusy(true);
  try {
    // A fresh report has the agents' present ids, and none of the last run's numbers.
    const signal = refresh();
    const report = await latest;
    if (report.error instanceof Unauthorized) $("key").focus();
    if (report.runs) await new Run(signal).finish();
  } finally {
    setBusy(false);
  }
}

// A button that was really disabled would lose the focus.
function setBusy(value) {
  busy = value;
  $("run").setAttribute("aria-disabled", value);
}

async function consent({ writes = [], later = [], drawing }, signal) {
  const dialog = $("consent");
  showWrites($("writes"), [...writes, ...later.map((call) => ({ call: `later: ${call}` }))]);
  $("later").hidden = !drawing.cut;
  dialog.returnValue = "";
  dialog.showModal();
  signal.addEventListener("abort", () => dialog.close(""));
  await new Promise((resolve) => (dialog.onclose = resolve));
  return dialog.returnValue === "run" && !signal.aborted;
}

// Once the form has changed, which aborts outdated, the page no longer shows the run.
// One that may write is still taken to its end, so that it is not left half done, and its writes' fate can be told.
class Run {
  form = readForm();
  replies = []; // by stage, the router's last word on each task
  drawings = []; // by stage
  writes = []; // by stage
  agreed = false; // to the writes
  progress = "";

  constructor(outdated) {
    this.outdated = outdated;
  }

  get signal() {
    return this.agreed ? undefined : this.outdated;
  }

  whileShown = (show) => (...args) => this.outdated.aborted || show(...args);
  light = this.whileShown((task, state) => pictures.planned.light(task, state));
  draw = this.whileShown((ended) => this.drawings.length > 0 && showStages(this.drawings, { ended }));
  tell = this.whileShown((outage) => {
    if (outage) say(`${outage.message} The run may still be going on, so this page will keep asking.`, "bad");
    else say(this.progress);
  });

  async finish() {
    try {
      let report = await this.check();
      for (; report.next; report = await this.check()) {
        if (report.next.mayWrite && !this.agreed && !(this.agreed = await consent(report.next, this.outdated))) return;
        await this.send(report.next);
      }
      this.draw(true);
      this.whileShown(showVerdict)(report);
    } catch (error) {
      if (this.outdated.aborted) return;
      const stage = this.replies.length + 1;
      if (this.drawings.length === 0 || (this.refused && stage === 1)) say("Nothing was run.", "bad");
      else say(this.refused ? `Stage ${stage} was not run.` : "How the run ended is not known.", "bad");
      showFailures({ message: error.message });
      noteTrouble(error);
      if (error instanceof Unauthorized) return $("key").focus();
    }
    // On a phone the verdict starts at the foot of the screen, or below it.
    if (!this.outdated.aborted) for (const id of ["failures", "status"]) $(id).scrollIntoView({ block: "nearest" });
  }

  // Has the stages so far judged, and returns a report with the verdict or the next stage.
  async check() {
    const last = this.replies.length - 1;
    const options = { body: JSON.stringify({ ...this.form, stages: this.replies }), signal: this.signal, onOutage: this.tell };
    const report = await (last < 0 ? call : insist)("playground/check", options);
    if (report.planned) {
      this.drawings[last] = report.planned;
      this.record(last, report.writes);
    } else if (report.error) throw report.error;
    return report;
  }

  async send({ body, drawing, writes }) {
    const { signal, light, tell } = this;
    const index = this.drawings.push(drawing) - 1;
    const stage = index > 0 || drawing.cut ? `stage ${index + 1}` : "";
    const onRound = this.whileShown((round) => {
      this.progress = `Running ${stage && `${stage}, `}round ${round} of ${drawing.rounds}…`;
      pictures.planned.follow();
      tell();
    });
    const record = (fate) => this.record(index, writes?.map((write) => ({ ...write, fate: fate(write.task) })));

    this.draw(false);
    for (const task of drawing.boxes.keys()) light(task, "pending");
    record(() => "waiting…");
    this.progress = `Sending ${stage || "the plan"} to the router…`;
    tell();
    let tasks;
    try {
      const ticket = crypto.getRandomValues(new Uint32Array(4)).join("-"); // by which the server knows a repeat
      tasks = await call(`playground/run/${ticket}`, { body, signal });
      await follow(tasks, drawing, { signal, light, onRound, onOutage: tell });
      this.replies.push(tasks);
    } catch (error) {
      this.refused = !tasks && error instanceof Refused;
      for (const task of drawing.boxes.keys()) if (!isFinished(tasks?.[task])) light(task, this.refused ? "skipped" : "unknown");
      throw error;
    } finally {
      // This stands until the server has judged the stage.
      record((task) => (this.refused ? "not made" : tasks?.[task].state === "completed" ? "made" : "may have been made"));
    }
  }

  // The list of writes outlasts any change to the form, until other writes are sent.
  record(index, writes) {
    if (!writes) return;
    const stage = index > 0 || this.drawings[0].cut ? `stage ${index + 1}, ` : "";
    this.writes[index] = writes.map(({ call, fate }) => ({ call: stage + call, fate }));
    showWrites($("fates"), this.writes.flat());
    $("ledger").hidden = false;
  }
}

function showVerdict(verdict) {
  if (verdict.error) {
    say("The run failed.", "bad");
    showFailures(verdict.error);
  } else {
    showValue(verdict);
    say(verdict.agreement, verdict.unconfirmed ? "" : "good");
  }
}
