// @ts-check
// Rewrites each <time> as how long ago it was. The server writes only a date, since it knows no reader's time zone.

const MINUTE = 60 * 1000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const LONG_AGO = 14 * DAY;

const language = document.documentElement.lang;
const relative = new Intl.RelativeTimeFormat(language, { numeric: "auto" });

/**
 * Returns words such as "2 hours ago", or the date of a moment that is long past.
 * @param {Date} moment
 */
function inWords(moment) {
  const now = new Date();
  const age = now.getTime() - moment.getTime();
  if (age < MINUTE) return relative.format(0, "second");
  if (age < HOUR) return relative.format(-Math.floor(age / MINUTE), "minute");
  if (age < DAY) return relative.format(-Math.floor(age / HOUR), "hour");
  if (age > LONG_AGO) return moment.toLocaleDateString(language, { dateStyle: "long" });
  // "Yesterday" goes by the calendar, so the days are counted from midnight to midnight.
  const betweenMidnights = now.setHours(0, 0, 0, 0) - new Date(moment).setHours(0, 0, 0, 0);
  return relative.format(-Math.round(betweenMidnights / DAY), "day");
}

for (const time of document.querySelectorAll("time")) {
  time.textContent = inWords(new Date(time.dateTime));
}
