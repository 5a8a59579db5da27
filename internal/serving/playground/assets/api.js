// Requests to the server that served the page, with its API key if it has one.

const keyItem = "calcc.key";
let key = "";
withStorage((storage) => (key = storage.getItem(keyItem) ?? ""));

// A browser may refuse storage, and the key then lasts until the page is left.
function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {}
}

// Longer than the server makes a request wait for its turn.
const patienceSeconds = 15;

// The server has said no, and so has done nothing.
export class Refused extends Error {}

export class Unauthorized extends Refused {}

// The server is away or busy, so the same request may succeed later.
export class Unavailable extends Error {}

// How long to wait before asking the server again.
export const retryMillis = 3000;

// Ends early if the signal aborts.
export function sleep(millis, signal) {
  return new Promise((resolve) => {
    const wake = () => resolve(signal?.removeEventListener("abort", wake));
    setTimeout(wake, millis);
    signal?.addEventListener("abort", wake);
  });
}

export const hasKey = () => key !== "";

export function setKey(text) {
  // A header holds bytes, and the server compares them with the key's UTF-8.
  key = String.fromCharCode(...new TextEncoder().encode(text));
  withStorage((storage) => storage.setItem(keyItem, key));
}

// Sends a GET, or a POST if there is a body, and returns the JSON of the answer.
export async function call(path, { body, signal } = {}) {
  signal?.throwIfAborted();
  const request = new AbortController();
  const abort = () => request.abort();
  const timer = setTimeout(abort, 1000 * patienceSeconds);
  signal?.addEventListener("abort", abort);
  let response, text;
  try {
    const headers = { "Content-Type": "application/json", ...(hasKey() && { "X-Api-Key": key }) };
    response = await fetch(path, { method: body ? "POST" : "GET", headers, body, signal: request.signal });
    text = await response.text();
  } catch {
    throw new Unavailable(request.signal.aborted ? `The server has not answered in ${patienceSeconds} seconds.` : "The server does not answer.");
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
  if (response.status === 401) throw new Unauthorized("The server needs its API key.");
  const isJSON = response.headers.get("Content-Type")?.startsWith("application/json");
  const reply = isJSON ? JSON.parse(text) : null;
  if (response.ok && reply) return reply;
  const message = reply?.message ?? `The server answered with status ${response.status}.`;
  if (response.status === 429 || response.status > 500) throw new Unavailable(message);
  const isRepeat = response.status === 409; // of a request that was acted on
  throw response.status >= 400 && response.status < 500 && !isRepeat ? new Refused(message) : new Error(message);
}

// The quoted here-document keeps the shell out of the body. The key is named, never copied.
export function curlCommand(body) {
  const url = new URL("tasks/compose?wait=true", location.href);
  url.username = url.password = "";
  return [
    `curl -sS '${url.href.replaceAll("'", "%27")}' \\`,
    ...(hasKey() ? [`  -H "X-Api-Key: $CALCC_API_KEY" \\`] : []),
    `  -H 'Content-Type: application/json' --data-binary @- <<'JSON'`,
    body,
    "JSON",
    "",
  ].join("\n");
}
