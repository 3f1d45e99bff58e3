// The route's chart: picking a destination, showing its plan's way, zooming, and the GM's drawing.
import { clearErrors } from "./feedback.js";

const byId = (id) => document.getElementById(id);
const [route, pane, chart] = ["route", "chart-window", "chart"].map(byId);
const DRAG_PIXELS = 6;
let scale = 1;
let dragged = null;

const destination = () => byId("journey")?.elements.to;
const preview = () => byId("journey")?.querySelector("[data-preview]");
const isDrawing = () => byId("drawing")?.checked;
const openDialog = (path) => htmx.ajax("get", path, { target: "#dialog-body", swap: "innerHTML" });

/** In thousandths of the sheet, and clear of its edges so that a name can be read. */
function spotOf(event) {
  const box = chart.getBoundingClientRect();
  const within = (share) => Math.round(1000 * Math.min(0.97, Math.max(0.03, share)));
  return { x: within((event.clientX - box.left) / box.width), y: within((event.clientY - box.top) / box.height) };
}

function showWay() {
  for (const layer of ["way", "sunrise"]) {
    const marks = preview()?.querySelector(`[data-marks=${layer}]`);
    byId(layer).replaceChildren(...(marks ? [marks.cloneNode(true)] : []));
  }
}

function replan() {
  if (destination()?.value) htmx.trigger(preview(), "refresh");
  else preview()?.replaceChildren();
  showWay();
}

function zoom(by) {
  const middle = [(pane.scrollLeft + pane.clientWidth / 2) / scale, (pane.scrollTop + pane.clientHeight / 2) / scale];
  scale = Math.min(12, Math.max(1, scale * by));
  chart.style.setProperty("--scale", scale);
  pane.scrollTo(middle[0] * scale - pane.clientWidth / 2, middle[1] * scale - pane.clientHeight / 2);
}

function pick(event) {
  const place = event.target.closest(".place"), edit = event.target.closest("[data-edit]")?.dataset.edit;
  if (dragged?.moved) return;
  if (isDrawing()) return openDialog(edit ?? `${byId("drawing").dataset.new}?${new URLSearchParams(spotOf(event))}`);
  if (!place || !destination()) return;
  destination().value = place.dataset.key;
  destination().dispatchEvent(new Event("change", { bubbles: true }));
  document.querySelector(".tabs [data-shows=panel]")?.click();
}

function drag(event) {
  if (!dragged || !event.buttons) return;
  dragged.moved ||= Math.hypot(event.clientX - dragged.x, event.clientY - dragged.y) > DRAG_PIXELS;
  if (!dragged.moved) return;
  chart.setPointerCapture(event.pointerId);
  for (const [axis, value] of Object.entries(spotOf(event))) dragged.place.setAttribute(axis, `${value / 10}%`);
}

function drop(event) {
  if (!dragged?.moved) return;
  const values = { type: "edit_place", place: dragged.place.dataset.key, ...spotOf(event) };
  htmx.ajax("post", byId("drawing").dataset.commands, { source: byId("drawing"), values });
}

function drawAtOnce() {
  if (byId("drawing")?.matches("[data-at-once]")) byId("drawing").checked = true;
}

chart.addEventListener("pointerdown", (event) => {
  const place = isDrawing() && event.target.closest(".place");
  dragged = place ? { place, x: event.clientX, y: event.clientY } : null;
});
chart.addEventListener("pointermove", drag);
chart.addEventListener("pointerup", drop);
chart.addEventListener("click", pick);
route.addEventListener("click", ({ target }) => target.dataset.scale && zoom(Number(target.dataset.scale)));
byId("live-route").addEventListener("morphed", drawAtOnce);

// The way and the camps that were chosen belong to the last destination.
document.addEventListener("change", ({ target }) => target === destination() && preview().replaceChildren(), true);
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target !== preview()) return;
  clearErrors(byId("journey"));
  showWay();
});
for (const name of ["panel", "clock", "order", "chart"]) byId(`live-${name}`)?.addEventListener("morphed", replan);
// Setting off clears the ticks that hold for one journey, and the live update may have come before that.
document.addEventListener("answered", ({ target }) => target === byId("journey") && replan(), true);
drawAtOnce();
replan();
