// @ts-check
// Unread marks. The server keeps how far the reader has read each channel, and says which lines are by other people.
import { showUnread } from "./attention.js";
import { beingRead, glimpsed, goTo, isBack, keepPlace, lastSeen, lineFrom } from "./conversation.js";
import { fragment } from "./feedback.js";

/** @typedef {Record<string, {read: number, count: number, first: number | null}>} Marks */

// A busy table is read line by line, so the marks are saved only this often, and when the reader leaves.
const SAVE_EVERY_MS = 60000;

const region = /** @type {HTMLElement} */ (document.getElementById("live-news"));
const url = region?.dataset.url ?? "";
const UNSAVED = `read ${document.body.dataset.user} ${url}`;
const otherTabs = new BroadcastChannel(UNSAVED);
const template = /** @type {HTMLTemplateElement | null} */ (document.getElementById("catching-up"));
const divider = template?.content.querySelector("li");

/** @type {Marks} */
const marks = JSON.parse(region?.dataset.marks ?? "{}");
/** @type {string | undefined} */
let reading;
let dividerAt = { channel: "", revision: 0 };
let isCatchingUp = false;
let saveTimer = 0;

/** @returns {Record<string, number[]>} */
const news = () => JSON.parse(region.textContent || "{}");
/** @returns {Record<string, number>} */
const unsaved = () => JSON.parse(sessionStorage.getItem(UNSAVED) ?? "{}");

/** @param {Record<string, number>} revisions */
function takeMarks(revisions) {
  for (const channel in revisions) marks[channel].read = Math.max(marks[channel].read, revisions[channel]);
}

async function save() {
  clearTimeout(saveTimer);
  saveTimer = 0;
  const sent = sessionStorage.getItem(UNSAVED);
  if (!sent) return;
  const headers = JSON.parse(document.body.getAttribute("hx-headers") ?? "");
  const body = new URLSearchParams(JSON.parse(sent));
  const reply = await fetch(url, { method: "POST", headers, body, keepalive: true }).catch(() => {});
  if (reply?.ok && sessionStorage.getItem(UNSAVED) === sent) sessionStorage.removeItem(UNSAVED);
}

/**
 * @param {string} channel
 * @param {number} revision
 */
function markRead(channel, revision) {
  if (!(revision > marks[channel].read)) return;
  if (unreadIn(channel).count) saveTimer ||= setTimeout(save, SAVE_EVERY_MS);
  marks[channel].read = revision;
  sessionStorage.setItem(UNSAVED, JSON.stringify({ ...unsaved(), [channel]: revision }));
  otherTabs.postMessage({ [channel]: revision });
}

/**
 * The news has only the latest lines, and the server's count reaches any distance back.
 * @param {string} channel
 */
function unreadIn(channel) {
  const { read, count, first } = marks[channel];
  const latest = channel === "game" ? [] : (news()[channel] ?? []).filter((revision) => revision > read);
  if (first && first > read) return { count: Math.max(count, latest.length), first: Math.min(first, ...latest) };
  // If all of the news is unread, there may be more before it.
  return { count: latest.length, first: latest.length > 9 ? read + 1 : Math.min(...latest) };
}

const account = () => divider?.querySelector(".account");
const isAccountDue = () => Number(account()?.getAttribute("data-revision")) > marks.game.read;

/** The revision of the newest line that the page has, or has been told of. Only a player is told of any. */
function newestKnown() {
  const { game } = news();
  const lines = [...document.querySelectorAll("#live-log > .entry")];
  return game ? Math.max(0, ...game, Number(lines.at(-1)?.getAttribute("data-key") ?? 0)) : 0;
}

function placeDivider() {
  if (!divider?.isConnected) return;
  const next = lineFrom(dividerAt.channel, dividerAt.revision);
  divider.dataset.channel = dividerAt.channel;
  divider.classList.toggle("all-read", !next);
  if (next && next.previousElementSibling !== divider) next.before(divider);
}

/**
 * Opens a channel where its new lines begin. In the story, the account of what happened stands there too.
 * @param {string} channel
 */
function arrive(channel) {
  const { count, first } = unreadIn(channel);
  const hasAccount = channel === "main" && isAccountDue();
  if (!divider || (!count && !hasAccount)) return;
  account()?.toggleAttribute("hidden", !hasAccount);
  dividerAt = { channel, revision: first };
  document.getElementById("live-log")?.append(divider);
  placeDivider();
  // Someone who has gone back in the log keeps their place.
  if (isBack()) keepPlace();
  else if (count) goTo(first, divider);
}

/**
 * @param {Element | null} badge
 * @param {number} count
 */
function showCount(badge, count) {
  const label = count > 9 ? "9+" : String(count || "");
  if (badge instanceof HTMLElement && badge.textContent !== label) {
    badge.textContent = label;
    badge.hidden = !count;
  }
  return label;
}

function update() {
  const wasReading = reading;
  reading = isCatchingUp ? undefined : beingRead();
  if (reading && reading !== wasReading) arrive(reading);
  if (reading && reading !== "game") markRead(reading, lastSeen());
  if (divider && !isCatchingUp && !document.hidden) {
    markRead("main", glimpsed(unreadIn("main").first));
    // What befalls a character while its player is at the table needs no account later.
    if (reading === "main" || !isAccountDue()) markRead("game", newestKnown());
  }

  let total = 0;
  for (const channel in marks) {
    const { count } = unreadIn(channel);
    showCount(document.querySelector(`[data-opens=${channel}] b`), count);
    total += count;
  }
  for (const badge of document.querySelectorAll("[data-unread]")) showCount(badge, total);
  showUnread(showCount(null, total));
}

/** While this page was not looked at, its reader may have read on, on another device, or may have missed much. */
async function comeBack() {
  isCatchingUp = true;
  update();
  try {
    const reply = await fetch(url, { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout(8000) });
    const missed = await reply.json();
    for (const channel in marks) {
      marks[channel] = { ...missed.marks[channel], read: Math.max(marks[channel].read, missed.marks[channel].read) };
    }
    if (missed.account.trim()) divider?.firstElementChild?.replaceChildren(fragment(missed.account));
  } catch {
    // The page goes on with what it knows.
  }
  isCatchingUp = false;
  update();
}

if (url) {
  // The page before this one may have been left before its marks reached the server.
  takeMarks(unsaved());
  save();
  update();
  document.getElementById("live-log")?.addEventListener("morphed", placeDivider);
  // The news and the lines come in one frame, and are looked at once both are drawn.
  region.addEventListener("morphed", () => setTimeout(update));
  document.addEventListener("reading", update);
  document.addEventListener("visibilitychange", () => document.hidden ? (update(), save()) : comeBack());
  addEventListener("online", comeBack);
  // This is sooner than the page is hidden, so the next page already has the new counts.
  addEventListener("click", ({ target }) => target instanceof Element && target.closest(".top a") && save());
  otherTabs.onmessage = ({ data }) => {
    takeMarks(data);
    update();
  };
}
