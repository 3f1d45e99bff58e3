// Keeps a page's regions current: by a stream where one gets through, and by polling where none does.
import { handToastOn, toast, words } from "./feedback.js";
import { morph } from "./morph.js";

const FIRST_FRAME_MS = 3000;
const SILENCE_MS = 25000;
const POLL_MS = 2000;
const HIDDEN_POLL_MS = 5000;

const PART = /<li data-key="(\w+)" data-part.*?<\/li>/gs;
const address = document.body.dataset.stream;
const shown = {};
let revision = -1;
let source, pollTimer, polling;

function connected(yes) {
  document.body.dataset.connection = yes ? "live" : "lost";
  document.getElementById("offline").hidden = yes;
}

/** Most of a list is as it was, and parsing it again would be most of the work. A part has no list inside it. */
function abridged(html, before = "") {
  const known = new Set(before.match(PART));
  return html.replace(PART, (part, key) => (known.has(part) ? `<li data-key="${key}" data-same></li>` : part));
}

function show(frameRevision, regions) {
  connected(true);
  if (frameRevision < revision) return;
  revision = frameRevision;
  for (const [name, html] of Object.entries(regions)) {
    const region = document.getElementById(`live-${name}`);
    if (region && shown[name] !== html) morph(region, abridged(html, shown[name]));
    shown[name] = html;
  }
}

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
    const reply = await fetch(`${address}&poll`, { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout(8000) });
    if (reply.status === 401 || reply.status === 404) return await leave();
    const frame = await reply.json();
    if (!polling) return;
    if (frame.revision < revision) revision = -1; // the server was restored from a backup
    show(frame.revision, frame.regions);
    if (!document.hidden && source?.readyState !== EventSource.OPEN) listen();
  } catch {
    if (polling) connected(false);
  }
  if (polling) pollIn(document.hidden ? HIDDEN_POLL_MS : POLL_MS);
}

function listen() {
  const streamed = {};
  const heard = () => {
    polling = false;
    pollIn(SILENCE_MS);
  };
  source?.close();
  source = new EventSource(address);
  source.onmessage = (event) => {
    const frame = JSON.parse(event.data);
    heard();
    show(frame.revision, Object.assign(streamed, frame.regions));
  };
  source.addEventListener("ping", heard);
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

if (address) {
  follow();
  document.addEventListener("visibilitychange", follow);
  addEventListener("online", follow);
  addEventListener("offline", () => {
    source?.close();
    pollIn(0);
  });
  addEventListener("pagehide", () => source?.close());
  document.addEventListener("sent", () => polling && pollIn(0));
}
