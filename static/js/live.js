// Keeps a page's regions current: by a stream where one gets through, and by polling where none does.
import { handToastOn, toast, words } from "./feedback.js";
import { morph, morphRows } from "./morph.js";

const FIRST_FRAME_MS = 3000;
const SILENCE_MS = 25000;
const POLL_MS = 2000;
const HIDDEN_POLL_MS = 5000;

const stream = document.body.dataset.stream;
const wishes = {};
const shown = {};
const outOfSight = new Set();
let newest = {};
let revision = -1;
let source, pollTimer, polling;

const address = () => `${stream}&${new URLSearchParams(wishes)}`;

function connected(yes) {
  document.body.dataset.connection = yes ? "live" : "lost";
  document.getElementById("offline").hidden = yes;
}

/** A line that the part already has is sent as its number. */
function joined(lines, before) {
  const known = typeof before === "string" ? before.split("\n") : [];
  return lines.map((line) => (typeof line === "number" ? known[line] : line)).join("\n");
}

function patchedRows(before, { put = {}, drop = [], order }) {
  const rows = before instanceof Map ? before : new Map();
  const keys = order ?? [...new Set([...rows.keys(), ...Object.keys(put)])].filter((key) => !drop.includes(key));
  return new Map(keys.map((key) => [key, put[key] ? joined(put[key], rows.get(key)) : rows.get(key)]));
}

/** A region is HTML, or a map of rows by key. `core/live/patches.py` makes the patches. */
function patched(regions, patches) {
  const next = { ...regions };
  for (const [name, patch] of Object.entries(patches)) {
    next[name] = Array.isArray(patch) ? joined(patch, regions[name]) : patchedRows(regions[name], patch);
  }
  return next;
}

function draw() {
  for (const [name, content] of Object.entries(newest)) {
    const region = document.getElementById(`live-${name}`);
    if (!region || shown[name] === content || outOfSight.has(region)) continue;
    if (content instanceof Map) morphRows(region, content, shown[name] instanceof Map ? shown[name] : new Map());
    else morph(region, content);
    shown[name] = content;
  }
}

function show(frameRevision, regions) {
  connected(true);
  if (frameRevision < revision) return;
  [revision, newest] = [frameRevision, regions];
  draw();
}

// A phone shows one pane at a time. A `data-lazy` region in another is drawn when it comes back, before it is painted.
const sizes = new ResizeObserver((changes) => {
  for (const { target, contentRect } of changes) {
    if (contentRect.width) outOfSight.delete(target);
    else outOfSight.add(target);
  }
  draw();
});
for (const region of document.querySelectorAll("[data-lazy]")) sizes.observe(region);

/** The page is no longer what the viewer may see. If its subject has gone, the nearest thing that is left is opened. */
async function leave() {
  source?.close();
  document.dispatchEvent(new Event("evicted"));
  const isThere = async (path) => (await fetch(path, { method: "HEAD" })).status !== 404;
  if (await isThere(location.href)) return location.reload();
  const { campaign } = document.body.dataset;
  const next = (await isThere(campaign)) ? campaign : "/";
  if (!document.getElementById("toast").hasChildNodes()) toast(words.gone);
  handToastOn();
  location.replace(next);
}

function pollIn(delay) {
  clearTimeout(pollTimer);
  pollTimer = setTimeout(poll, delay);
}

async function poll() {
  polling = true;
  try {
    const reply = await fetch(`${address()}&poll`, {
      headers: { "HX-Request": "true" },
      signal: AbortSignal.timeout(8000),
    });
    if (reply.status === 401 || reply.status === 404) return await leave();
    const frame = await reply.json();
    if (!polling) return;
    if (frame.revision < revision) revision = -1; // the server was restored from a backup
    show(frame.revision, patched({}, frame.regions));
    if (!document.hidden && source?.readyState !== EventSource.OPEN) listen();
  } catch {
    if (polling) connected(false);
  }
  if (polling) pollIn(document.hidden ? HIDDEN_POLL_MS : POLL_MS);
}

function listen() {
  let streamed = {};
  const heard = () => {
    polling = false;
    pollIn(SILENCE_MS);
  };
  source?.close();
  source = new EventSource(address());
  source.onopen = () => document.dispatchEvent(new Event("listening"));
  source.onmessage = (event) => {
    const frame = JSON.parse(event.data);
    heard();
    streamed = patched(streamed, frame.regions);
    show(frame.revision, streamed);
  };
  source.addEventListener("ping", heard);
  source.addEventListener("signal", (event) => {
    const signal = JSON.parse(event.data);
    document.dispatchEvent(new CustomEvent(`signal:${signal.name}`, { detail: signal }));
  });
  source.addEventListener("gone", () => leave().catch(() => pollIn(POLL_MS)));
  source.onerror = () => {
    source.close();
    if (!polling) pollIn(300);
  };
}

// A browser allows six connections to a host, so only the tab in front holds a stream.
function follow() {
  if (document.hidden) source?.close();
  else listen();
  pollIn(document.hidden ? HIDDEN_POLL_MS : FIRST_FRAME_MS);
}

/** Asks for what this reader has chosen to look at: the fields of `PageOptions` in `core/live/messages.py`. */
export function wish(changes) {
  if (Object.entries(changes).every(([name, value]) => (wishes[name] ?? "") === value)) return;
  Object.assign(wishes, changes);
  if (!source && !polling) return;
  follow();
  if (polling) pollIn(0);
}

if (stream) {
  // After the other modules have made their first wishes.
  queueMicrotask(follow);
  document.addEventListener("visibilitychange", follow);
  addEventListener("online", follow);
  addEventListener("offline", () => {
    source?.close();
    pollIn(0);
  });
  addEventListener("pagehide", () => source?.close());
  document.addEventListener("sent", () => polling && pollIn(0));
}
