// @ts-check
// While the party explores, a player walks one of their tokens at a time, and the view follows it.
import { bringIntoView, map } from "./view.js";

/** The view stays still while the token is within this share of it. */
const STILL_SHARE = 0.5;

const radios = () => /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("#live-turn [name=walker]")]);
/** @param {string} selector */
const tokens = (selector) => /** @type {SVGSVGElement[]} */ ([...map.querySelectorAll(selector)]);
/** @param {SVGSVGElement} token */
const halfOf = (token) => token.width.baseVal.value / 2;
/** @param {SVGSVGElement} token */
const placeOf = (token) => [token.x.baseVal.value + halfOf(token), token.y.baseVal.value + halfOf(token)];

/** @type {Map<string | undefined, string>} */
let places = new Map();

export const walkerId = () => (radios().find((radio) => radio.checked) ?? radios()[0])?.value;
export const walkerToken = () => tokens(".token").find((token) => token.dataset.key === walkerId());

/** An update takes these marks off again, so this follows each one. */
export function markWalker() {
  const id = walkerId();
  for (const radio of radios()) radio.checked = radio.value === id;
  for (const token of tokens(".token")) token.classList.toggle("walker", token.dataset.key === id);
  for (const row of document.querySelectorAll("[data-walker]")) {
    row.toggleAttribute("hidden", row.getAttribute("data-walker") !== id);
  }
}

/** @param {number[]} point If one of the player's own tokens is here, it becomes the one that walks. */
export function chooseWalkerAt(point) {
  const isHere = (/** @type {SVGSVGElement} */ token) =>
    placeOf(token).every((at, axis) => Math.abs(at - point[axis]) < halfOf(token));
  const id = tokens(".token").find(isHere)?.dataset.key;
  for (const radio of radios()) if (radio.value === id) radio.checked = true;
  markWalker();
}

export function showWalker() {
  const token = walkerToken();
  if (token) bringIntoView(placeOf(token), STILL_SHARE);
}

/**
 * Keeps the walker in view when it has moved. A page with no token of its own follows whichever of the party moved.
 * @param {boolean} mayPan
 */
export function followWalks(mayPan) {
  const party = tokens(".token.friend");
  const moved = party.filter((token) => places.get(token.dataset.key) !== String(placeOf(token)));
  const followed = moved.find((token) => !walkerId() || token === walkerToken());
  if (followed && mayPan && places.size) bringIntoView(placeOf(followed), STILL_SHARE);
  places = new Map(party.map((token) => [token.dataset.key, String(placeOf(token))]));
}
