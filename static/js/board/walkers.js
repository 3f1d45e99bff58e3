// @ts-check
// While the party explores, a player walks one of their tokens at a time, and the view follows it.
import { bringIntoView, map } from "./view.js";

/** The view stays still while the token is within this share of it. */
const STILL_SHARE = 0.7;

const radios = () => /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("#live-turn [name=walker]")]);
/** @param {string} selector */
const tokens = (selector) => /** @type {SVGSVGElement[]} */ ([...map.querySelectorAll(selector)]);
/** @param {SVGSVGElement} token */
const placeOf = (token) => [token.x.baseVal.value + 0.5, token.y.baseVal.value + 0.5];

/** @type {Map<string | undefined, string>} */
let places = new Map();

export const walkerId = () => (radios().find((radio) => radio.checked) ?? radios()[0])?.value;
export const walkerToken = () => tokens(".token").find((token) => token.dataset.key === walkerId());

/** Rings the chosen token. A style does that, since an update would take a class off the token again. */
const ring = new CSSStyleSheet();
document.adoptedStyleSheets = [...document.adoptedStyleSheets, ring];

export function markWalker() {
  for (const radio of radios()) radio.checked = radio.value === walkerId();
  ring.replaceSync(`.token[data-key="${walkerId()}"] { --halo: var(--action) }`);
}

/** @param {number[]} point If one of the player's own tokens is here, it becomes the one that walks. */
export function chooseWalkerAt(point) {
  const isHere = (/** @type {SVGSVGElement} */ token) =>
    placeOf(token).every((at, axis) => Math.floor(at) === Math.floor(point[axis]));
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
