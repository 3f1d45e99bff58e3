// @ts-check
// The server knows no reader's time zone, so this script puts each <time> into it, and names it to the forms that ask.

for (const time of document.querySelectorAll("time")) {
  // The log has its own, shorter times.
  if (time.closest(".entry")) continue;
  const moment = new Date(time.dateTime);
  time.textContent = moment.toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
}

for (const field of document.querySelectorAll("[data-zone]")) {
  field.setAttribute("value", Intl.DateTimeFormat().resolvedOptions().timeZone);
}
