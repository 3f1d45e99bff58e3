// @ts-check
// Gives the log its days and times, in the reader's own zone. The server's rows have none, so readers can share them.

const { lang } = document.documentElement;
const days = new Intl.DateTimeFormat(lang, { dateStyle: "full" });
const times = new Intl.DateTimeFormat(lang, { timeStyle: "short" });

/** @param {Element} list */
function showDays(list) {
  /** @type {Record<string, string>} */
  const lastDays = {};
  for (const line of /** @type {NodeListOf<HTMLElement>} */ (list.querySelectorAll("[data-at]"))) {
    const moment = new Date(line.dataset.at ?? "");
    // The conversation shows one channel at a time, and the full log shows them together.
    const channel = list.id && String(line.dataset.channel);
    const day = moment.toDateString();
    if (day === lastDays[channel]) delete line.dataset.day;
    else line.dataset.day = days.format(moment);
    lastDays[channel] = day;
    for (const time of line.querySelectorAll("time")) time.dataset.time ??= times.format(moment);
  }
}

for (const list of document.querySelectorAll("[data-dated]")) {
  showDays(list);
  list.addEventListener("morphed", () => showDays(list));
}
