// @ts-check
// The part of the board that is in view. Picture, grid and tokens are one drawing in cells, so they cannot part.
// Panes float over the map, so whatever is fitted or centred goes into the clearing between them.

/** @typedef {number[]} Point Across, and then down. */

const LARGEST_CELL_PX = 160;
/** Cells grow with the type, which is large on the shared screen. */
const REM_PX = parseFloat(getComputedStyle(document.documentElement).fontSize);
const READABLE_CELL_PX = REM_PX * (matchMedia("(pointer: coarse)").matches ? 2 : 2.4);
const SMALLEST_TAPPED_CELL_PX = READABLE_CELL_PX * 0.7;
const MARGIN = 1;
/** Two points that are shown together each keep this many cells from the clearing's edge. */
const BORDER = 2;

export const map = /** @type {SVGSVGElement} */ (document.querySelector("svg#map"));
export const clearing = /** @type {HTMLElement} */ (document.getElementById("clearing"));
export const settings = () => /** @type {HTMLElement | null} */ (document.querySelector("#live-board .tools"))?.dataset;
export const size = () => settings()?.size?.split(",").map(Number) ?? [1, 1];

/** The point at the map's top left corner. It stays put when a pane grows, so nothing jumps from under a finger. */
let corner = [0, 0];
let scale = 0;

/** @type {(value: number, least: number, most: number) => number} */
const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
export const cellPixels = () => scale;
const room = () => [clearing.clientWidth, clearing.clientHeight];

/** Returns how many pixels the middle of the clearing is from the map's corner. */
function middle() {
  const free = clearing.getBoundingClientRect();
  const whole = map.getBoundingClientRect();
  return [free.x - whole.x + free.width / 2, free.y - whole.y + free.height / 2];
}

/** Returns the point that is in the middle of the clearing. */
const centre = () => middle().map((pixels, axis) => corner[axis] + pixels / scale);

function fitting() {
  const scales = size().map((side, axis) => room()[axis] / (side + MARGIN));
  return Math.min(...scales, LARGEST_CELL_PX / 2);
}

export function redraw() {
  if (!scale || !map.clientWidth) return;
  map.setAttribute("viewBox", [...corner, map.clientWidth / scale, map.clientHeight / scale].join(" "));
}

/** @param {Point} point */
export const onBoard = (point) => point.map((at, axis) => clamp(at, 0, size()[axis]));

/** @param {Point} point */
function centreOn(point) {
  corner = onBoard(point).map((at, axis) => at - middle()[axis] / scale);
  redraw();
}

/**
 * Returns the nearest centre from which no room in the clearing is wasted beyond the board's edge.
 * @param {number} at
 * @param {number} axis
 */
function keptFromEdge(at, axis) {
  const side = size()[axis];
  const half = Math.min(room()[axis] / scale - MARGIN, side) / 2;
  return clamp(at, half, side - half);
}

/**
 * Returns where a pointer is, in cells.
 * @param {MouseEvent} event
 */
export function pointAt({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(map.getScreenCTM()?.inverse());
  return [x, y];
}

/** @param {number[]} pixels To the right, and down. */
export function pan(...pixels) {
  centreOn(centre().map((at, axis) => at - pixels[axis] / scale));
}

/**
 * @param {number} factor
 * @param {Point} fixed This point stays where it is on the screen.
 */
export function zoom(factor, fixed = centre()) {
  const wanted = clamp(scale * factor, fitting() / 2, LARGEST_CELL_PX);
  const target = centre().map((at, axis) => fixed[axis] + (at - fixed[axis]) * scale / wanted);
  scale = wanted;
  centreOn(target);
}

/**
 * Returns whether a point is outside some share of the clearing, along a side of the board that is not all in view.
 * @param {Point} point
 */
function isAway(point, share = 1) {
  return centre().some((at, axis) => {
    const half = room()[axis] / scale / 2;
    const showsAll = at - half <= 0 && at + half >= size()[axis];
    return !showsAll && Math.abs(point[axis] - at) > half * share - 1;
  });
}

/**
 * Centres a point that has come near the clearing's edge.
 * @param {Point} point
 * @param {number} share It is left alone within this share of the clearing.
 */
export function bringIntoView(point, share = 1) {
  if (scale && clearing.clientHeight && isAway(point, share)) centreOn(point.map(keptFromEdge));
}

/** @type {(point: Point, toward: Point) => void} */
function centreBetween(point, toward) {
  const between = point.map((at, axis) => {
    const furthest = Math.max(0, room()[axis] / scale / 2 - BORDER);
    return at + clamp((toward[axis] - at) / 2, -furthest, furthest);
  });
  centreOn(between.map(keptFromEdge));
}

/**
 * Shows two points, and zooms out a little if it must. If they are still too far apart, the first stays in view.
 * @type {(point: Point, other: Point) => void}
 */
export function bringBothIntoView(point, other) {
  if (!scale || !clearing.clientHeight || !(isAway(point) || isAway(other))) return;
  const scales = point.map((at, axis) => room()[axis] / (Math.abs(other[axis] - at) + 2 * BORDER));
  scale = clamp(Math.min(...scales), SMALLEST_TAPPED_CELL_PX, scale);
  centreBetween(point, other);
}

/**
 * Shows the whole board or, where its cells would be too small, the part around one point and toward another.
 * @param {Point} [around]
 * @param {Point} [toward]
 */
export function fit(around, toward) {
  if (!clearing.clientHeight) return;
  scale = fitting();
  if (!around || scale >= READABLE_CELL_PX) return centreOn(size().map((side) => side / 2));
  scale = READABLE_CELL_PX;
  centreBetween(around, toward ?? around);
}

export const isFitted = () => scale > 0;

export function unfit() {
  scale = 0;
}
