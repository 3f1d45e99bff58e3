// @ts-check
// This script crops a portrait. The sliders, or a finger on the picture, move the circle and the face beside it.

/**
 * Returns one of the crop's three sliders.
 * @param {Element} frame
 * @param {"x" | "y" | "size"} name
 */
function slider(frame, name) {
  return /** @type {HTMLInputElement} */ (frame.querySelector(`[name="crop.${name}"]`));
}

/**
 * Draws the circle and the face as the sliders say.
 * @param {Element} frame
 */
function show(frame) {
  const x = slider(frame, "x").valueAsNumber;
  const y = slider(frame, "y").valueAsNumber;
  const size = slider(frame, "size").valueAsNumber;
  const circle = frame.querySelector("circle");
  circle?.setAttribute("cx", `${x}`);
  circle?.setAttribute("cy", `${y}`);
  circle?.setAttribute("r", `${size / 2}`);
  frame.querySelector(".avatar")?.setAttribute("viewBox", `${x - size / 2} ${y - size / 2} ${size} ${size}`);
}

/**
 * Moves the crop's centre to where the picture is being pressed.
 * @param {PointerEvent} event
 */
function point(event) {
  const picture = /** @type {Element} */ (event.target).closest("[data-crops] > svg");
  if (!event.buttons || !(picture instanceof SVGSVGElement) || !picture.parentElement) return;
  const onScreen = new DOMPoint(event.clientX, event.clientY);
  const onPicture = onScreen.matrixTransform(picture.getScreenCTM()?.inverse());
  const frame = picture.parentElement;
  slider(frame, "x").valueAsNumber = onPicture.x;
  slider(frame, "y").valueAsNumber = onPicture.y;
  show(frame);
}

document.addEventListener("input", (event) => {
  const frame = /** @type {Element} */ (event.target).closest("[data-crops]");
  if (frame) show(frame);
});
document.addEventListener("pointerdown", point);
document.addEventListener("pointermove", point);
