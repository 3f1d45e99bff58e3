// The conversation's tabs and its scrolling: it follows the newest line unless the reader has gone back.
import { toast } from "./feedback.js";
import { wish } from "./live.js";

const NEAR_PX = 40;
const MOST_LINES = 600;

const { dataset } = document.body;
const [scroller, list, older, oldest, newest] = ["lines", "live-log", "older", "oldest", "newest"].map((id) =>
  document.getElementById(id)
);
const opened = new Set(["main", "whisper"]);
/** While the reader is back in the log: a line that they can see, and how far down it is. */
let place;
let inSight = false;

const lines = () => list.querySelectorAll(`:scope > [data-channel=${dataset.channel}]`);
const changed = () => document.dispatchEvent(new Event("reading"));

/** The channel whose newest line is before the reader's eyes, if any. */
export function beingRead() {
  if (!inSight || place || document.hidden) return;
  return scroller.previousElementSibling.offsetParent || !scroller.closest("[data-pane]") ? dataset.channel : "main";
}

function showEnds() {
  const longer = document.getElementById("live-longer").textContent.includes(dataset.channel);
  const count = lines().length;
  older.hidden = !longer || count >= MOST_LINES;
  oldest.hidden = !longer || count < MOST_LINES;
  document.getElementById("silence").hidden = count > 0;
}

function notePlace() {
  if (!scroller.clientHeight) return;
  const wasBack = Boolean(place);
  const top = scroller.getBoundingClientRect().top;
  const line = scroller.scrollTop < -NEAR_PX && [...lines()].find((each) => each.getBoundingClientRect().bottom > top);
  place = line ? { line, offset: line.getBoundingClientRect().top - top } : undefined;
  if (newest) newest.hidden = !place;
  if (wasBack === Boolean(place)) return;
  if (!place) wish({ older: "", since: "" });
  changed();
}

function keepPlace() {
  if (!place?.line.isConnected || !scroller.clientHeight) return;
  scroller.scrollTop += place.line.getBoundingClientRect().top - scroller.getBoundingClientRect().top - place.offset;
}

export function toNewest() {
  scroller.scrollTop = 0;
  notePlace();
}

export function openChannel(channel) {
  if (channel === dataset.channel) return;
  dataset.channel = channel;
  for (const tab of document.querySelectorAll("[data-opens]")) tab.ariaPressed = tab.dataset.opens === channel;
  wish({ channels: [...opened.add(channel)].join(" ") });
  showEnds();
  toNewest();
  changed();
}

function loadOlder() {
  const [first] = lines();
  if (first) wish({ older: dataset.channel, since: first.dataset.key });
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
    if (target !== list && target.id !== "live-longer") return;
    showEnds();
    keepPlace();
  });
  // A pane that a phone has hidden forgets how far it was scrolled.
  new ResizeObserver(keepPlace).observe(scroller);
  new IntersectionObserver((changes) => {
    inSight = changes.at(-1).isIntersecting;
    changed();
  }, { threshold: 0.5 }).observe(scroller);
  new IntersectionObserver((changes) => changes.at(-1).isIntersecting && place && loadOlder(), {
    root: scroller,
    rootMargin: "300px",
  }).observe(older);
  older.addEventListener("click", loadOlder);
  newest?.addEventListener("click", toNewest);
  document.addEventListener("undone", toNewest);
  for (const tab of document.querySelectorAll("[data-opens]")) {
    tab.addEventListener("click", () => {
      openChannel(tab.dataset.opens);
      document.dispatchEvent(new Event("tabbed"));
    });
  }
}
