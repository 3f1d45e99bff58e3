// The board without a pointer: arrows move a cursor, Enter picks and then confirms, and Shift with an arrow pans.
import { clear, pick, picked, primary, settled, tap, tool } from "./picking.js";
import { bringIntoView, fit, map, pan, size, zoom } from "./view.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1.4, "=": 1.4, "-": 0.7 };
const BY_CORNERS = ["wall", "door", "erase"];
const PAN_PX = 80;

const ring = document.createElementNS(map.namespaceURI, "circle");
ring.setAttribute("class", "cursor");
ring.setAttribute("r", 0.3);
let cursor, held;

export function dropCursor() {
  cursor = held = undefined;
  ring.remove();
}

function step([right, down], home) {
  const edge = BY_CORNERS.includes(tool()) ? 0 : 0.5;
  const from = cursor ?? picked.to ?? home();
  cursor = [right, down].map((by, axis) =>
    Math.min(size()[axis] - edge, Math.max(edge, Math.floor(from[axis]) + edge + by))
  );
  ring.setAttribute("cx", cursor[0]);
  ring.setAttribute("cy", cursor[1]);
  document.getElementById("pointers").append(ring);
  bringIntoView(cursor);
  if (tool() === "play") pick(held, cursor);
}

async function enter() {
  await settled();
  if (cursor && String(cursor) !== String(picked.to)) return tap(cursor);
  if (primary()) return primary().click();
  held = cursor;
}

export function followKeys(home) {
  map.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const way = ARROWS[event.key];
    if (way && event.shiftKey) pan(-way[0] * PAN_PX, -way[1] * PAN_PX);
    else if (way) step(way, home);
    else if (event.key in ZOOMS) zoom(ZOOMS[event.key]);
    else if (event.key === "0") fit();
    else if (event.key === "Enter") enter();
    else if (event.key === "Escape") (dropCursor(), clear());
    else return;
    event.preventDefault();
  });
  map.addEventListener("pointerdown", dropCursor);
}
