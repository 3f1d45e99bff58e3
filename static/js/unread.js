// Unread marks. The server says which lines are by other people, and this device remembers how far it has shown them.
import { showUnread } from "./attention.js";
import { beingRead } from "./conversation.js";

const region = document.getElementById("live-news");
const KEY = `read ${document.body.dataset.user} ${document.body.dataset.campaign}`;

const label = (count) => (count > 9 ? "9+" : count ? String(count) : "");

function mark(badge, count) {
  if (!badge || badge.textContent === label(count)) return;
  badge.textContent = label(count);
  badge.hidden = !count;
}

function update() {
  const read = JSON.parse(localStorage.getItem(KEY) ?? "{}");
  const reading = beingRead();
  let total = 0;
  for (const [channel, revisions] of Object.entries(JSON.parse(region.textContent))) {
    if (channel === reading && revisions[0] > (read[channel] ?? 0)) {
      read[channel] = revisions[0];
      localStorage.setItem(KEY, JSON.stringify(read));
    }
    const count = revisions.filter((revision) => revision > (read[channel] ?? 0)).length;
    mark(document.querySelector(`[data-opens=${channel}] b`), count);
    total += count;
  }
  for (const badge of document.querySelectorAll("[data-unread]")) mark(badge, total);
  showUnread(label(total));
}

if (region?.textContent) {
  update();
  region.addEventListener("morphed", update);
  for (const change of ["reading", "visibilitychange"]) document.addEventListener(change, update);
  addEventListener("storage", update);
}
