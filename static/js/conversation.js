// The conversation's tabs and its scrolling: it follows the newest line unless the reader has gone back.
import "./days.js";
import { toast } from "./feedback.js";
import { wish } from "./live.js";

const NEAR_PX = 40;

const { dataset } = document.body;
const [scroller, list, older, later, newest] = ["lines", "live-log", "older", "later", "newest"].map((id) =>
  document.getElementById(id)
);
const opened = new Set(["main", "whisper"]);
/** While the reader is back in the log: a line that they can see, and how far down it is. */
let place;
/** The line that the page is to go to, once it has come. */
let sought;
let inSight = false;

const lines = (channel = dataset.channel) => [...list.querySelectorAll(`:scope > .entry[data-channel=${channel}]`)];
const revisionOf = (line) => Number(line?.dataset.key);
const changed = () => document.dispatchEvent(new Event("reading"));
const goesOn = (word) => document.getElementById("live-longer").textContent.includes(word);
const isShown = () => inSight && !document.hidden;
/** A phone's other panes have a strip with the last few lines of the story. */
const isStrip = () => !scroller.previousElementSibling.offsetParent && scroller.closest("[data-pane]");

export const isBack = () => Boolean(place);
export const lineFrom = (channel, revision) => lines(channel).find((line) => revisionOf(line) >= revision);

/** The channel that is before the reader's eyes, if any. */
export const beingRead = () => (isShown() && !isStrip() ? dataset.channel : undefined);

/** If the line of this revision shows in that strip, gives the revision of the newest one. */
export function glimpsed(revision) {
  if (!isShown() || !isStrip() || place) return 0;
  const line = lineFrom("main", revision)?.getBoundingClientRect();
  return line?.height && line.bottom > scroller.getBoundingClientRect().top ? revisionOf(lines("main").at(-1)) : 0;
}

/** The revision of the last line that the reader has come to in the open channel. */
export function lastSeen() {
  if (sought) return 0;
  if (!place) return revisionOf(lines().at(-1));
  const { bottom } = scroller.getBoundingClientRect();
  return revisionOf(lines().findLast((line) => line.getBoundingClientRect().top < bottom - NEAR_PX));
}

function showEnds() {
  older.hidden = !goesOn(dataset.channel);
  later.hidden = !goesOn("later");
  document.getElementById("silence").hidden = lines().length > 0;
}

function notePlace() {
  if (!scroller.clientHeight || sought) return;
  const wasBack = Boolean(place);
  const top = scroller.getBoundingClientRect().top;
  const isAbove = scroller.scrollTop < -NEAR_PX || !later.hidden;
  const line = isAbove && lines().find((each) => each.getBoundingClientRect().bottom > top);
  place = line ? { line, offset: line.getBoundingClientRect().top - top } : undefined;
  if (newest) newest.hidden = !place;
  if (wasBack && !place) wish({ older: "", since: "" });
  changed();
}

/** Scrolls to the sought line if the page has it, and otherwise asks for the lines round it. */
function seek() {
  if (!scroller.clientHeight) return;
  const { revision, heading } = sought;
  const isFurtherBack = revisionOf(lines()[0]) > revision && !older.hidden;
  const line = lineFrom(dataset.channel, revision);
  if (isFurtherBack || (!line && !later.hidden)) return wish({ older: dataset.channel, since: String(revision) });
  if (!line) return;
  sought = undefined;
  const distance = (heading ?? line).getBoundingClientRect().top - scroller.getBoundingClientRect().top;
  // Beside a map the talk may be two lines high, with no room for what came before.
  const lead = scroller.clientHeight > 4 * NEAR_PX ? NEAR_PX : 0;
  scroller.scrollTop += distance - lead;
  if (!heading) line.animate({ backgroundColor: ["var(--lit)", "transparent"] }, 2500);
  notePlace();
}

/** Goes to a line of the open channel, however far back it is. A `heading` above it is brought into view too. */
export function goTo(revision, heading) {
  sought = { revision, heading };
  seek();
}

export function keepPlace() {
  if (sought) return seek();
  if (!place || !scroller.clientHeight) return;
  if (!place.line.isConnected) return notePlace();
  scroller.scrollTop += place.line.getBoundingClientRect().top - scroller.getBoundingClientRect().top - place.offset;
}

function followLines() {
  showEnds();
  keepPlace();
  changed();
}

export function toNewest() {
  sought = place = undefined;
  later.hidden = true;
  if (newest) newest.hidden = true;
  scroller.scrollTop = 0;
  wish({ older: "", since: "" });
  changed();
}

export function openChannel(channel) {
  if (channel === dataset.channel) return;
  dataset.channel = channel;
  for (const tab of document.querySelectorAll("[data-opens]")) tab.ariaPressed = tab.dataset.opens === channel;
  wish({ channels: [...opened.add(channel)].join(" ") });
  showEnds();
  toNewest();
}

function loadRound(line) {
  if (line && !sought) wish({ older: dataset.channel, since: line.dataset.key });
}

function followQuote(click) {
  const quote = click.target.closest("[data-quoted]");
  if (!quote) return;
  click.preventDefault();
  const [channel, revision] = quote.dataset.quoted.split(" ");
  document.querySelector(`[data-opens=${channel}][aria-pressed=false]`)?.click();
  goTo(Number(revision));
}

const newestHandout = () => [...list.querySelectorAll("[data-channel=whisper] a[data-notes]")].at(-1);
let announced;

/** A page that is handed to this reader alone is worth more than a mark on a tab. */
function announceHandout() {
  const link = newestHandout();
  if (link && link.href !== announced && !("gm" in dataset)) toast(link.cloneNode(true));
  announced = link?.href;
}

if (scroller) {
  announced = newestHandout()?.href;
  list.addEventListener("morphed", announceHandout);
  showEnds();
  scroller.addEventListener("scroll", notePlace, { passive: true });
  scroller.parentElement.addEventListener("morphed", ({ target }) => {
    // The lines and the word on what lies beyond them come in one frame, and are looked at once both are drawn.
    if (target === list || target.id === "live-longer") queueMicrotask(followLines);
  });
  // A pane that a phone has hidden forgets how far it was scrolled.
  new ResizeObserver(followLines).observe(scroller);
  new IntersectionObserver((changes) => {
    inSight = changes.at(-1).isIntersecting;
    changed();
  }, { threshold: 0.5 }).observe(scroller);
  for (const [button, end] of [[older, 0], [later, -1]]) {
    const load = () => loadRound(lines().at(end));
    const margins = { root: scroller, rootMargin: "300px" };
    new IntersectionObserver((changes) => changes.at(-1).isIntersecting && place && load(), margins).observe(button);
    button.addEventListener("click", load);
  }
  list.addEventListener("click", followQuote);
  newest?.addEventListener("click", toNewest);
  document.addEventListener("undone", toNewest);
  for (const tab of document.querySelectorAll("[data-opens]")) {
    tab.addEventListener("click", () => {
      openChannel(tab.dataset.opens);
      document.dispatchEvent(new Event("tabbed"));
    });
  }
}
