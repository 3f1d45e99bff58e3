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
/** @type {string | undefined} The name of the mark of what is being read. */
let reading;
let dividerAt = { channel: "", revision: 0 };
let isCatchingUp = false;
let hasJustCome = true;
let saveTimer = 0;

/** @returns {Record<string, number[]>} */
const news = () => JSON.parse(region.textContent || "{}");
/** @returns {Record<string, number>} */
const unsaved = () => JSON.parse(sessionStorage.getItem(UNSAVED) ?? "{}");

/**
 * A GM who has turned to one group reads a story with a mark of its own, which the news names.
 * @param {string} channel
 */
const markName = (channel) => Object.keys(news()).find((name) => name.startsWith(channel)) ?? channel;

/** @param {string} name */
function markOf(name) {
  const mark = marks[name] ??= { read: 0, count: 0, first: null };
  if (name.startsWith("main")) mark.read = Math.max(mark.read, marks.main.read);
  return mark;
}

/** A GM's page comes with every group's lines, and only then turns to the group that they had chosen. */
function isAboutToTurn() {
  const { user, campaign, gm } = document.body.dataset;
  const chosen = sessionStorage.getItem(`group ${user} ${campaign}`) ?? "all";
  const isSplit = gm !== undefined && document.querySelector("#live-groups [data-groups]") !== null;
  return isSplit && chosen !== "all" && markName("main") === "main";
}

/** @param {Record<string, number>} revisions */
function takeMarks(revisions) {
  for (const name in revisions) markOf(name).read = Math.max(markOf(name).read, revisions[name]);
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
  const name = markName(channel);
  if (!(revision > markOf(name).read)) return;
  if (unreadIn(channel).count) saveTimer ||= setTimeout(save, SAVE_EVERY_MS);
  markOf(name).read = revision;
  sessionStorage.setItem(UNSAVED, JSON.stringify({ ...unsaved(), [name]: revision }));
  otherTabs.postMessage({ [name]: revision });
}

/**
 * The news has only the latest lines, and the server's count reaches any distance back.
 * @param {string} channel
 */
function unreadIn(channel) {
  const name = markName(channel);
  const { read, count, first } = markOf(name);
  const latest = channel === "game" ? [] : (news()[name] ?? []).filter((revision) => revision > read);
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
 * Marks where a channel's new lines begin. In the story, the account of what happened stands there too.
 * @param {string} channel
 */
function markPlace(channel) {
  const { count, first } = unreadIn(channel);
  const hasAccount = channel === "main" && isAccountDue();
  if (!divider || (!count && !hasAccount)) return;
  account()?.toggleAttribute("hidden", !hasAccount);
  // Lines that were only glimpsed beside the actions count as read, but the divider stays above them.
  if (count || hasJustCome || dividerAt.channel !== channel) dividerAt = { channel, revision: first };
  document.getElementById("live-log")?.append(divider);
  placeDivider();
  return true;
}

/**
 * Opens a channel where its new lines begin.
 * @param {string} channel
 */
function arrive(channel) {
  if (!markPlace(channel)) return;
  const { count, first } = unreadIn(channel);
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
  const isSettled = !isCatchingUp && !isAboutToTurn();
  const channel = isSettled ? beingRead() : undefined;
  reading = channel && markName(channel);
  if (channel && reading !== wasReading) arrive(channel);
  if (channel && channel !== "game") markRead(channel, lastSeen());
  if (divider && isSettled && !document.hidden) {
    if (hasJustCome && !reading) markPlace("main");
    hasJustCome = false;
    markRead("main", glimpsed(unreadIn("main").first));
    // What befalls a character while its player is at the table needs no account later.
    if (channel === "main" || !isAccountDue()) markRead("game", newestKnown());
  }

  let total = 0;
  for (const tab of ["main", "aside", "whisper"]) {
    const { count } = unreadIn(tab);
    showCount(document.querySelector(`[data-opens=${tab}] b`), count);
    total += count;
  }
  for (const badge of document.querySelectorAll("[data-unread]")) showCount(badge, total);
  showUnread(showCount(null, total));
}

const readHere = () => Object.fromEntries(Object.entries(marks).map(([name, { read }]) => [name, read]));

/** @param {Record<string, number>} revisions The marks of another tab or another device. */
function readElsewhere(revisions) {
  takeMarks(revisions);
  update();
}

/** While this page was not looked at, its reader may have read on, on another device, or may have missed much. */
async function comeBack() {
  isCatchingUp = hasJustCome = true;
  update();
  try {
    const reply = await fetch(url, { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout(8000) });
    const missed = await reply.json();
    for (const name in missed.marks) {
      marks[name] = { ...missed.marks[name], read: Math.max(markOf(name).read, missed.marks[name].read) };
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
  // A tab that has just opened sends nothing but null, to ask what the others have read and may not have saved.
  otherTabs.onmessage = ({ data }) => data ? readElsewhere(data) : otherTabs.postMessage(readHere());
  otherTabs.postMessage(null);
  document.addEventListener("signal:read", (event) => readElsewhere(/** @type {CustomEvent} */ (event).detail.values));
}
