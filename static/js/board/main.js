// Joins the board's view, pointers and keys to the rest of the table page.
import { wish } from "../live.js";
import { showPane } from "../widgets.js";
import { dropCursor, followKeys } from "./keys.js";
import { clear, isNarrow, pick, picked, show, tool } from "./picking.js";
import { centreOf, followPointers, isTouched } from "./pointers.js";
import {
  bringBothIntoView,
  bringIntoView,
  clearing,
  fit,
  isFitted,
  map,
  redraw,
  settings,
  size,
  unfit,
  zoom,
} from "./view.js";
import { followWalks, markWalker, showWalker, walkerToken } from "./walkers.js";

const PING_MS = 3000;
const UNSEEN_PING_MS = 20_000;

const [frame, layers, bar] = ["live-board", "live-map", "picked"].map((id) => document.getElementById(id));
const currentToken = () => map.querySelector(".token.current[data-mine]");
const standingFoes = () => [...map.querySelectorAll(".token.foe:not(.out, .peaceful)")];
const isGm = "gm" in document.body.dataset;
let shownBoard, shownMover, wasPlaced, wasInSight, pressed, pressedAt, pinged;
let knownFoes = [];

function home() {
  // Every token is the GM's own, and the first of them may be a foe in a far room.
  const first = map.querySelector(isGm ? ".token.friend" : ".token[data-mine], .token.friend");
  const token = currentToken() ?? walkerToken() ?? first;
  return token ? centreOf(token) : size().map((side) => side / 2);
}

function nearestFoe(foes = standingFoes()) {
  const [x, y] = home();
  const away = (foe) => Math.hypot(foe[0] - x, foe[1] - y);
  return foes.map(centreOf).sort((one, other) => away(one) - away(other))[0];
}

/** A phone shows so few cells that a foe is often beyond its edge. */
function showNearestFoe(foes) {
  if (!isGm && foes.length) bringBothIntoView(home(), nearestFoe(foes));
}

function startOver() {
  dropCursor();
  document.getElementById("picture")?.removeAttribute("transform");
  if (!bar) return;
  clear();
  if (tool() === "align" && settings()) pick(undefined, [0, 0]);
}

/** Showing a map or starting a fight closes Set up, and none of its tools may stay in hand unseen. */
function dropHiddenTool() {
  if (!frame.querySelector(".setting [name=tool]:checked") || frame.querySelector("[name=setting]:checked")) return;
  frame.querySelector("[value=play]").checked = true;
  startOver();
}

function followBoard() {
  dropHiddenTool();
  const board = settings() && [settings().map, settings().edition, settings().size].join();
  if (board !== shownBoard) {
    shownBoard = board;
    unfit();
    startOver();
  }
  if (!board || isFitted()) return;
  // Play starts near the action. The GM sets up on the whole board, and the shared screen shows all of a quick map.
  const isOverview = bar ? frame.querySelector("[name=setting]:checked") : !settings().lasting;
  const startsNear = matchMedia("(pointer: coarse)").matches || !isOverview;
  // The GM has yet to pick where the party arrives, and no part of the map may then be under a pane.
  const awaitsParty = isGm && !map.querySelector(".token.friend");
  fit(startsNear && !awaitsParty ? home() : undefined, nearestFoe());
}

function followLayers() {
  markWalker();
  followBoard();
  const [token, own] = [currentToken(), !isGm && map.querySelector(".token[data-mine]")];
  if (own && !wasPlaced) bringIntoView(centreOf(own));
  wasPlaced = Boolean(own);
  if (token?.dataset.key !== shownMover) {
    shownMover = token?.dataset.key;
    if (token) bringIntoView(centreOf(token));
    if (token) showNearestFoe(standingFoes());
    if (token && !isGm) frame.querySelector("[value=play]").checked = true;
    if (tool() === "play") startOver();
  }
  // A leader may move this player's token, and that must not take the view from under their finger.
  const isBusy = isTouched() || (picked.to && picked.to !== pressedAt);
  followWalks(!isGm && !isBusy && Boolean(settings()?.exploring || walkerToken()));
  if (!isBusy) showNearestFoe(standingFoes().filter((foe) => !knownFoes.includes(foe.dataset.key)));
  knownFoes = standingFoes().map((foe) => foe.dataset.key);
  if (picked.to && tool() !== "align") show();
}

/** A hold, or a friend who now follows, changes what a pick offers and no layer. */
function followTurn() {
  markWalker();
  if (picked.to && tool() === "play") show();
}

function followSize() {
  // A phone draws no map behind another pane, and the token may have been led away meanwhile.
  const hasReturned = clearing.clientHeight && !wasInSight;
  wasInSight = clearing.clientHeight > 0;
  redraw();
  followBoard();
  if (hasReturned) showWalker();
  if (hasReturned && currentToken()) showNearestFoe(standingFoes());
  if (pinged) bringIntoView(pinged);
}

function showPing({ detail: { values } }) {
  if (values.map !== settings()?.map) return;
  const [x, y] = values.cell.map((number) => number + 0.5);
  const [ring, name] = ["circle", "text"].map((tag) => document.createElementNS(map.namespaceURI, tag));
  const ping = document.createElementNS(map.namespaceURI, "g");
  ping.setAttribute("class", "ping");
  ping.setAttribute("transform", `translate(${x} ${y}) scale(.01)`);
  name.textContent = values.name;
  ring.setAttribute("r", 90);
  name.setAttribute("y", -110);
  ping.append(ring, name);
  document.getElementById("pointers").append(ping);
  if (!map.clientWidth) pinged = [x, y];
  else if (!picked.to) bringIntoView([x, y]);
  setTimeout(() => (ping.remove(), pinged = undefined), pinged ? UNSEEN_PING_MS : PING_MS);
}

function aimAtPicked() {
  const id = bar.querySelector("[data-target]")?.dataset.target;
  const radio = id && document.querySelector(`#live-panel [name=target][value="${id}"]`);
  if (radio && !radio.checked) radio.click();
  return radio;
}

function toTheAttack() {
  showPane("panel");
  document.querySelector("#live-panel [name=_act][value=attack]:not(:checked)")?.click();
  const radio = aimAtPicked();
  for (let fold = radio?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  radio?.form.querySelector(".primary").focus();
}

/** Spending the last action can leave every layer as it was, so an offer to attack follows the panel too. */
function followPanel({ target, currentTarget }) {
  if (target === currentTarget && bar.querySelector("[data-attack]")) show();
}

function press({ target }) {
  pressed = target.closest("button");
  pressedAt = picked.to;
  if (pressed?.matches("[data-cancel]")) startOver();
  if (pressed?.matches("[data-attack]")) toTheAttack();
}

/** A wall goes on from where the last one ended. */
function done() {
  if (!pressed?.matches("[hx-post], form *")) return;
  const end = pressed.matches("[data-goes-on]") && !map.dataset.dragged && picked.to;
  pressed = undefined;
  // The reply was slow, and the reader has picked something else since.
  if (picked.to !== pressedAt) return;
  if (end) pick(undefined, end);
  else startOver();
}

// These measure the clearing, so they wait until the other panes of the same update have been drawn.
frame.addEventListener("morphed", () => queueMicrotask(followBoard));
layers.addEventListener("morphed", () => queueMicrotask(followLayers));
frame.addEventListener("click", ({ target }) => {
  if (target.dataset.zoom) zoom(Number(target.dataset.zoom));
  if (target.closest("[data-fit]")) fit();
});
frame.addEventListener("change", ({ target }) => {
  if (target.name === "eyes") wish({ eyes: target.checked ? "1" : "" });
  if (target.name === "setting" && !target.checked) frame.querySelector("[value=play]").checked = true;
  startOver();
});
document.addEventListener("signal:ping", showPing);
const sizes = new ResizeObserver(followSize);
sizes.observe(map);
sizes.observe(clearing);
followPointers();
followKeys(home);
followLayers();

if (bar) {
  bar.addEventListener("click", press, true);
  bar.addEventListener("morphed", aimAtPicked);
  const turn = document.getElementById("live-turn");
  turn.addEventListener("morphed", followTurn);
  turn.addEventListener("change", () => (followTurn(), showWalker()));
  // On a phone, the line of talk below the map opens the conversation.
  document.getElementById("lines").addEventListener("click", ({ target }) => {
    if (target.closest("[data-pane=board]") && isNarrow()) showPane("log");
  });
  document.getElementById("live-panel")?.addEventListener("morphed", followPanel);
  if (isGm) import("./aligning.js");
  document.addEventListener("sent", done);
  document.addEventListener("click", ({ target }) => target.closest(".to-board") && map.focus());
}
