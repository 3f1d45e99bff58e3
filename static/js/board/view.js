// The part of the board that is in view. Picture, grid and tokens are one drawing in cells, so they cannot part.

const LARGEST_CELL_PX = 160;
const READABLE_CELL_PX = 30;
const MARGIN = 1;

export const map = document.getElementById("map");
export const settings = () => document.querySelector("#live-board .tools")?.dataset;
export const size = () => settings()?.size.split(",").map(Number) ?? [1, 1];

const view = { x: 0, y: 0, scale: 0 };
const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
export const cellPixels = () => view.scale;

function fitting() {
  const [width, height] = size();
  return Math.min(map.clientWidth / (width + MARGIN), map.clientHeight / (height + MARGIN), LARGEST_CELL_PX / 2);
}

function apply() {
  const [width, height] = size();
  [view.x, view.y] = [clamp(view.x, 0, width), clamp(view.y, 0, height)];
  const [across, down] = [map.clientWidth / view.scale, map.clientHeight / view.scale];
  if (across > 0) map.setAttribute("viewBox", [view.x - across / 2, view.y - down / 2, across, down].join(" "));
}

/** In cells. */
export function pointAt({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(map.getScreenCTM().inverse());
  return [x, y];
}

export function onBoard([x, y]) {
  const [width, height] = size();
  return [clamp(x, 0, width), clamp(y, 0, height)];
}

export function pan(right, down) {
  view.x -= right / view.scale;
  view.y -= down / view.scale;
  apply();
}

/** The point stays where it is on the screen. */
export function zoom(factor, [x, y] = [view.x, view.y]) {
  const scale = clamp(view.scale * factor, fitting() / 2, LARGEST_CELL_PX);
  const kept = view.scale / scale;
  Object.assign(view, { scale, x: x + (view.x - x) * kept, y: y + (view.y - y) * kept });
  apply();
}

export function bringIntoView([x, y]) {
  const [across, down] = [map.clientWidth, map.clientHeight].map((pixels) => Math.max(0, pixels / view.scale / 2 - 1));
  if (!view.scale || (Math.abs(x - view.x) <= across && Math.abs(y - view.y) <= down)) return;
  Object.assign(view, { x, y });
  apply();
}

/** The whole board or, where its cells would be too small for a finger, the part around one point and toward another. */
export function fit(around, toward = around) {
  if (!map.clientWidth || !map.clientHeight) return;
  const [width, height] = size();
  Object.assign(view, { x: width / 2, y: height / 2, scale: fitting() });
  if (around && view.scale < READABLE_CELL_PX && matchMedia("(pointer: coarse)").matches) {
    const room = Math.min(map.clientWidth, map.clientHeight) / READABLE_CELL_PX / 2 - 2;
    const [x, y] = around.map((at, axis) => at + clamp((toward[axis] - at) / 2, -room, room));
    Object.assign(view, { x, y, scale: READABLE_CELL_PX });
  }
  apply();
}

export const isFitted = () => view.scale > 0;

export function unfit() {
  view.scale = 0;
}

let earlierHeight = 0;

/** The top stays put, so that the board does not jump from under a finger when the bar below it grows. */
export function resized() {
  if (!map.clientHeight) return;
  if (earlierHeight && view.scale) view.y += (map.clientHeight - earlierHeight) / view.scale / 2;
  earlierHeight = map.clientHeight;
  if (view.scale) apply();
}
