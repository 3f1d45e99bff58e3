// @ts-check
// Keeps a page current by a WebSocket. While that is silent, the page polls, and tries the socket again now and then.
import { handToastOn, toast, words } from "./feedback.js";
import { draw, patched } from "./regions.js";

const ANSWER_MS = 3000;
const SILENCE_MS = 25000;
// Tunnels count requests, so polls slow down while nothing happens, and so do tries of a blocked socket.
const POLL_MS = { least: 2000, unanswered: 5000, most: 15000, hidden: 60000 };
const RETRY_MS = { least: 4000, most: 300000 };

const path = document.body.dataset.socket;
/** @type {Record<string, string>} */
const wishes = {};
/** @type {WebSocket | undefined} */
let socket;
let started = false;
let polling = false;
let pollTimer = 0;
let pollCount = 0;
let pollDelay = POLL_MS.least;
let lastPolled = "";
let retryAt = 0;
let retryDelay = RETRY_MS.least;

const query = () => String(new URLSearchParams({ ...wishes, hidden: document.hidden ? "1" : "" }));

/** @param {boolean} yes */
function connected(yes) {
  document.body.dataset.connection = yes ? "live" : "lost";
  document.getElementById("offline")?.toggleAttribute("hidden", yes);
}

/** The page is no longer what the viewer may see. If its subject has gone, the nearest thing that is left is opened. */
async function leave() {
  hangUp();
  clearTimeout(pollTimer);
  document.dispatchEvent(new Event("evicted"));
  const isThere = async (address = "") => (await fetch(address, { method: "HEAD" })).status !== 404;
  if (await isThere(location.href)) return location.reload();
  const { campaign = "/" } = document.body.dataset;
  const next = (await isThere(campaign)) ? campaign : "/";
  if (!document.getElementById("toast")?.hasChildNodes()) toast(words.gone);
  handToastOn();
  location.replace(next);
}

/** @param {number} delay */
function pollIn(delay) {
  clearTimeout(pollTimer);
  pollTimer = setTimeout(poll, delay);
}

async function poll() {
  polling = true;
  const number = ++pollCount;
  const isWanted = () => polling && number === pollCount;
  try {
    const options = { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout(8000) };
    const reply = await fetch(`${path}&${query()}&poll`, options);
    if (reply.status === 401 || reply.status === 404) return await leave();
    const { regions } = await reply.json();
    if (!isWanted()) return;
    draw(patched({}, regions));
    connected(true);
    const polled = JSON.stringify(regions);
    pollDelay = polled === lastPolled ? Math.min(pollDelay * 1.5, POLL_MS.most) : POLL_MS.least;
    lastPolled = polled;
    if (Date.now() >= retryAt) listen();
  } catch {
    if (!isWanted()) return;
    connected(false);
    pollDelay = Math.min(pollDelay * 1.5, POLL_MS.unanswered);
    retrySoon();
  }
  pollIn(document.hidden ? POLL_MS.hidden : pollDelay);
}

function retrySoon() {
  retryAt = 0;
  retryDelay = RETRY_MS.least;
}

function hangUp() {
  if (!socket) return;
  socket.onclose = null;
  socket.close();
  socket = undefined;
}

function listen() {
  const asked = query();
  /** @type {import("./regions.js").Regions | undefined} */
  let streamed;
  hangUp();
  retryAt = Date.now() + retryDelay;
  retryDelay = Math.min(retryDelay * 2, RETRY_MS.most);
  socket = new WebSocket(`${location.origin.replace("http", "ws")}${path}&${asked}`);
  socket.onopen = () => {
    if (asked !== query()) tell();
    document.dispatchEvent(new Event("listening"));
  };
  socket.onmessage = ({ data }) => {
    const { regions, signal, ping, gone } = JSON.parse(data);
    if (gone) return leave().catch(() => pollIn(POLL_MS.least));
    if (regions) streamed = patched(streamed ?? {}, regions);
    if (streamed) {
      if (regions || polling) {
        connected(true);
        draw(streamed);
      }
      polling = false;
      pollIn(SILENCE_MS);
    }
    if (signal) document.dispatchEvent(new CustomEvent(`signal:${signal.name}`, { detail: signal }));
    if (ping) retrySoon();
  };
  socket.onclose = () => {
    socket = undefined;
    // The poll finds out why. The pages of a server that has restarted should not all come back at once.
    if (!polling) pollIn(300 + Math.random() * 700);
  };
}

/** Tells the server what the page shows, and whether it is in view. A socket that died in a sleep gives no answer. */
function tell() {
  if (socket?.readyState === WebSocket.OPEN) socket.send(query());
  pollIn(socket && !polling ? ANSWER_MS : 0);
}

function start() {
  started = true;
  listen();
  pollIn(ANSWER_MS);
}

/**
 * Asks for what this reader has chosen to look at: the fields of `PageOptions` in `core/live/messages.py`.
 * @param {Record<string, string>} changes
 */
export function wish(changes) {
  if (Object.entries(changes).every(([name, value]) => (wishes[name] ?? "") === value)) return;
  Object.assign(wishes, changes);
  if (started) tell();
}

if (path) {
  // After the other modules have made their first wishes.
  queueMicrotask(start);
  document.addEventListener("visibilitychange", tell);
  document.addEventListener("sent", () => polling && pollIn(0));
  addEventListener("online", start);
  addEventListener("offline", () => {
    hangUp();
    pollIn(0);
  });
  addEventListener("pagehide", hangUp);
  addEventListener("pageshow", ({ persisted }) => persisted && start());
}
