// Follows a composition on the router.

import { Unavailable, call, retryMillis, sleep } from "./api.js";

// The built-in agent is done before a frame is drawn, so each round is held long
// enough to be seen. A task still lights only when the router reports it finished.
const roundMillis = 350;
const showMillis = 4000;
const pollMillis = 100;
const connections = 6; // that a browser opens to one server

// Makes a request that is safe to repeat, until the server is there to answer it.
export async function insist(path, { body, signal, onOutage }) {
  for (;;) {
    try {
      const reply = await call(path, { body, signal });
      onOutage();
      return reply;
    } catch (error) {
      if (signal?.aborted || !(error instanceof Unavailable)) throw error;
      onOutage(error);
      await sleep(retryMillis, signal);
    }
  }
}

// Replaces each of tasks with the router's last word on it. It goes on after a failure, as the router does.
export async function follow(tasks, { rounds, boxes }, { signal, light, onRound, onOutage }) {
  let failing = false; // from then on, a task may never be called
  for (let round = 1; round <= rounds; round++) {
    const queue = [...boxes.keys()].filter((task) => boxes[task].round === round);
    if (!failing) for (const task of queue) light(task, "executing");
    onRound(round);
    const seen = sleep(failing ? 0 : Math.min(roundMillis, showMillis / rounds), signal);
    const watch = async () => {
      while (queue.length > 0) {
        const task = queue.shift();
        [tasks[task]] = await Promise.all([finished(tasks[task].taskId, { signal, onOutage }), seen]);
        const { state, result } = tasks[task];
        failing ||= state === "failed";
        light(task, ["parentFailed", "notMade"].includes(result?.cause) ? "skipped" : state);
      }
    };
    const failure = (await Promise.allSettled(Array.from({ length: connections }, watch))).find(({ reason }) => reason);
    if (failure) throw failure.reason;
  }
}

export const isFinished = (task) => task?.state === "completed" || task?.state === "failed";

async function finished(id, options) {
  for (;;) {
    const task = await insist(`tasks/${encodeURIComponent(id)}`, options);
    if (isFinished(task)) return task;
    await sleep(pollMillis, options.signal);
  }
}
