// The points that the reader has picked with a tool. The server says what they mean: see `board/picks.py`.
import { fragment } from "../feedback.js";
import { morph } from "../morph.js";
import { settings } from "./view.js";
import { chooseWalkerAt, walkerId } from "./walkers.js";

const [marks, bar] = ["marks", "picked"].map((id) => document.getElementById(id));
const ONE_POINT = ["play", "place", "ping", "align"];

export const picked = { start: undefined, to: undefined };
export const chosenTool = () => document.querySelector("#live-board [name=tool]:checked");
export const tool = () => chosenTool()?.value ?? "play";
export const takesTwo = () => !ONE_POINT.includes(tool());
export const isNarrow = () => matchMedia("(max-width: 62rem)").matches;
export const primary = () => bar?.querySelector(".primary");

/** They name the group of a split party that the page has turned to, and each group has its own map. */
const pageHeaders = () => JSON.parse(document.body.getAttribute("hx-headers"));

let latest = Promise.resolve();
let asked = 0;

async function ask(number) {
  if (number !== asked) return;
  const query = new URLSearchParams({ tool: tool(), to: picked.to, start: picked.start ?? "" });
  if (walkerId()) query.set("walker", walkerId());
  if (document.querySelector("#live-board [name=eyes]:checked")) query.set("eyes", "1");
  const headers = { ...pageHeaders(), "HX-Request": "true" };
  const reply = await fetch(`${settings().picks}?${query}`, { headers }).catch(() => null);
  // A reply may break off halfway, and the picks that wait behind it must still be asked.
  const html = reply?.ok ? await reply.text().catch(() => "") : "";
  if (!picked.to) return;
  const [drawing, buttons] = fragment(html).children;
  marks.replaceChildren(drawing ?? "");
  morph(bar, buttons?.outerHTML ?? "");
}

/** One request at a time, and of those that wait only the last. */
export function show() {
  if (!bar) return latest;
  const number = ++asked;
  return (latest = latest.then(() => picked.to && ask(number)));
}

export function pick(start, to) {
  Object.assign(picked, { start, to });
  return show();
}

export function clear() {
  Object.assign(picked, { start: undefined, to: undefined });
  marks.replaceChildren();
  if (bar) bar.textContent = chosenTool()?.dataset.hint ?? "";
}

function ping([x, y]) {
  fetch(settings().pings, {
    method: "POST",
    headers: pageHeaders(),
    body: new URLSearchParams({ cell: [Math.floor(x), Math.floor(y)] }),
  }).catch(() => {});
}

/** A tap, a click or a key. Resolves to whether it has completed a pair of points. */
export async function tap(point) {
  if (tool() === "ping") return void ping(point);
  if (tool() === "align") return false;
  if (tool() === "play") chooseWalkerAt(point);
  const completes = takesTwo() && picked.to && !picked.start;
  // In play, the point before this one may be a token that the GM means to put here.
  await pick(completes || tool() === "play" ? picked.to : undefined, point);
  await settled();
  // On a phone, a pin's page would take the place of the map, and of the move that the tap offers.
  if (!isNarrow()) bar?.querySelector("[data-on-tap]")?.click();
  return completes;
}

export function confirmAtOnce() {
  bar?.querySelector("[data-at-once]")?.click();
}

/** The button must be the one for the newest pick. */
export const settled = () => latest;
