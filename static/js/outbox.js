// A sent line waits here until the server has it. It is stored exactly as it was when Send was pressed, with its
// idempotency key, so any tab can send it again at any time and it is still said once, to the same people.
import { PREFIX } from "./drafts.js";
import { words } from "./feedback.js";
import { newKey, outcomeOf } from "./requests.js";

const REPLY_TIMEOUT_MS = 15000;
const SLOWEST_BYTES_A_MS = 8;
const RETRY_MS = 3000;
const ARRIVAL_CHECK_MS = 400;
// An older line may no longer fit the conversation, so its writer decides whether it still goes.
const STALE_MS = 30 * 60 * 1000;
const TRY_LATER = [408, 429, 502, 503, 504];

const form = document.getElementById("chat");
const STORE = `${PREFIX}${document.body.dataset.user} outbox ${document.body.dataset.campaign} `;
let sending, retryTimer, arrivalTimer;

/** Gives the stored lines, oldest first. One that the server refused has a `refusal`. */
export function waitingLines() {
  const names = Object.keys(localStorage).filter((name) => name.startsWith(STORE));
  const lines = names.map((name) => JSON.parse(localStorage.getItem(name)));
  return lines.filter(Boolean).sort((first, second) => first.order - second.order);
}

function store(line) {
  localStorage.setItem(STORE + line.key, JSON.stringify(line));
  form.dispatchEvent(new Event("outbox"));
}

const pictures = () => import("./kept-pictures.js");

/** The line's picture goes with it, unless the composer has taken that back. */
export function remove(line) {
  const { _picture } = line.fields;
  if (_picture && _picture !== form.elements._picture.value) pictures().then(({ forget }) => forget(_picture));
  localStorage.removeItem(STORE + line.key);
  form.dispatchEvent(new Event("outbox"));
}

/** Gives what to post for a line, or nothing if the browser has lost its picture. */
async function bodyOf({ fields }) {
  if (!fields._picture) return new URLSearchParams(fields);
  const file = await (await pictures()).find(fields._picture);
  if (!file) return;
  const body = new FormData();
  for (const name in fields) body.set(name, fields[name]);
  body.set("file", file);
  return body;
}

/** Posts one line. Gives false if it must be tried again later. */
async function deliver(line) {
  const controller = new AbortController();
  let timer;
  const headers = JSON.parse(document.body.getAttribute("hx-headers"));
  sending = { line, controller };
  try {
    const body = await bodyOf(line);
    // Another tab may have sent the line, and its picture is then gone too.
    if (!body) return await holdBack(line, document.getElementById("carried").dataset.lost);
    const uploadMs = (body.get("file")?.size ?? 0) / SLOWEST_BYTES_A_MS;
    timer = setTimeout(() => controller.abort(), REPLY_TIMEOUT_MS + uploadMs);
    const reply = await fetch(form.dataset.say, {
      method: "POST",
      headers: { ...headers, "HX-Request": "true", "Idempotency-Key": line.key },
      body,
      signal: controller.signal,
    });
    if (TRY_LATER.includes(reply.status)) return false;
    if (reply.status === 204 || (reply.status >= 500 && await outcomeOf(line.key) === "saved")) {
      remove(line);
      document.dispatchEvent(new Event("sent"));
      return true;
    }
    const problem = await reply.json().catch(() => ({ detail: words.broken }));
    store({ ...line, refusal: problem.detail });
    form.dispatchEvent(new CustomEvent("refused", { detail: { line, problem } }));
    return true;
  } catch {
    // A line that was seen to arrive has left the store, and its reply no longer matters.
    return localStorage.getItem(STORE + line.key) === null;
  } finally {
    clearTimeout(timer);
    sending = undefined;
  }
}

/** Drops a line if it did arrive, and otherwise shows it as not sent. Gives false if the server cannot say. */
async function holdBack(line, refusal = words.stale) {
  const outcome = await outcomeOf(line.key);
  if (outcome === "saved") remove(line);
  else if (outcome === "unknown") store({ ...line, refusal });
  else return false;
  return true;
}

/** Sends the lines one at a time, so that they arrive in order. */
async function sendAll() {
  while (!sending) {
    const line = waitingLines().find(({ refusal }) => !refusal);
    if (!line) return;
    const settle = Date.now() - line.at > STALE_MS ? holdBack : deliver;
    if (!await settle(line)) return sendLater();
  }
}

function sendLater() {
  clearTimeout(retryTimer);
  retryTimer = setTimeout(sendAll, RETRY_MS);
}

/** Takes the composer's fields, and a label that says who speaks to whom. */
export function add(fields, label) {
  const order = (waitingLines().at(-1)?.order ?? 0) + 1;
  store({ key: newKey(), order, at: Date.now(), fields, label });
  sendAll();
}

export function tryAgain(line) {
  store({ ...line, at: Date.now(), refusal: undefined });
  sendAll();
}

/** A line often shows in the log long before a slow reply comes, and then the next need not wait. */
async function settleIfArrived() {
  const line = waitingLines().find(({ refusal }) => !refusal);
  if (!line || await outcomeOf(line.key) !== "saved") return;
  remove(line);
  if (sending?.line.key === line.key) sending.controller.abort();
  else sendAll();
}

if (form) {
  sendAll();
  addEventListener("online", sendAll);
  addEventListener("storage", ({ key }) => {
    if (!key?.startsWith(STORE)) return;
    form.dispatchEvent(new Event("outbox"));
    // The other tab is sending it, unless that tab is closed first.
    sendLater();
  });
  document.getElementById("live-log").addEventListener("morphed", () => {
    clearTimeout(arrivalTimer);
    arrivalTimer = setTimeout(settleIfArrived, ARRIVAL_CHECK_MS);
  });
}
