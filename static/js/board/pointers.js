// A finger pans, pinches and taps, and never drags anything. A mouse also drags tokens and shapes.
import { confirmAtOnce, pick, takesTwo, tap, tool } from "./picking.js";
import { cellPixels, map, onBoard, pan, pointAt, zoom } from "./view.js";
import { chooseWalkerAt } from "./walkers.js";

const SLIP_PX = 7;
/** A thumb rolls as it taps. */
const FINGER_SLIP_PX = 14;

const down = new Map();
let gesture;

export const isTouched = () => down.size > 0;
const halfOf = (token) => token.width.baseVal.value / 2;
export const centreOf = (token) => [token.x.baseVal.value + halfOf(token), token.y.baseVal.value + halfOf(token)];
const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);

/** Far out, a token is smaller than the pointer's aim. */
function tokenNear([x, y]) {
  const off = (token) => Math.max(Math.abs(centreOf(token)[0] - x), Math.abs(centreOf(token)[1] - y)) - halfOf(token);
  const [nearest] = [...map.querySelectorAll(".token[data-mine]")].sort((one, other) => off(one) - off(other));
  return nearest && off(nearest) <= Math.max(0, SLIP_PX / cellPixels() - 0.5) ? centreOf(nearest) : undefined;
}

function dragStart(event) {
  if (event.pointerType !== "mouse" || event.button !== 0) return;
  if (takesTwo()) return onBoard(pointAt(event));
  if (tool() === "play") return tokenNear(pointAt(event));
}

function pressed(event) {
  map.setPointerCapture(event.pointerId);
  // The lifting of an earlier finger may never have been heard, and it would turn every tap into a pinch.
  if (event.isPrimary) down.clear();
  down.set(event.pointerId, event);
  gesture = down.size > 1 ? { moved: true } : { first: event, drags: dragStart(event) };
  if (gesture.drags && tool() === "play") chooseWalkerAt(gesture.drags);
}

function moved(event) {
  const before = down.get(event.pointerId);
  const slip = event.pointerType === "mouse" ? SLIP_PX : FINGER_SLIP_PX;
  if (!before || (!gesture.moved && apart(gesture.first, event) < slip)) return;
  gesture.moved = true;
  down.set(event.pointerId, event);
  if (gesture.drags) return pick(gesture.drags, onBoard(pointAt(event)));
  const other = [...down.values()].find((each) => each !== event);
  if (other) zoom(apart(other, event) / Math.max(1, apart(other, before)), pointAt(other));
  pan((event.clientX - before.clientX) / down.size, (event.clientY - before.clientY) / down.size);
}

async function released(event) {
  if (!down.delete(event.pointerId) || down.size || event.type === "pointercancel" || event.button !== 0) return;
  const point = onBoard(pointAt(event));
  map.dataset.dragged = gesture.moved ? "yes" : "";
  if (gesture.moved && gesture.drags) {
    await pick(gesture.drags, point);
    confirmAtOnce();
  } else if (!gesture.moved && (await tap(point)) && event.pointerType === "mouse") confirmAtOnce();
}

export function followPointers() {
  map.addEventListener("pointerdown", pressed);
  map.addEventListener("pointermove", moved);
  for (const end of ["pointerup", "pointercancel"]) map.addEventListener(end, released);
  map.addEventListener("contextmenu", (event) => event.preventDefault());
  map.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoom(Math.exp(-Math.sign(event.deltaY) * Math.min(0.25, Math.abs(event.deltaY) / 100)), pointAt(event));
  }, { passive: false });
}
