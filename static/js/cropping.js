// Cropping a portrait: the sliders, or a finger on the picture, move the circle and the face beside it.

function show(frame) {
  const { elements } = frame.closest("form");
  const [x, y, size] = ["x", "y", "size"].map((name) => elements[`crop.${name}`].valueAsNumber);
  const circle = frame.querySelector("circle");
  for (const [name, value] of Object.entries({ cx: x, cy: y, r: size / 2 })) circle.setAttribute(name, value);
  frame.querySelector(".avatar").setAttribute("viewBox", [x - size / 2, y - size / 2, size, size].join(" "));
}

function point(event) {
  const picture = event.buttons && event.target.closest?.("[data-crops] > svg");
  if (!picture) return;
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(picture.getScreenCTM().inverse());
  const { elements } = picture.closest("form");
  [elements["crop.x"].value, elements["crop.y"].value] = [x, y];
  show(picture.parentElement);
}

const dialog = document.getElementById("dialog");
dialog.addEventListener(
  "input",
  ({ target }) => target.closest("[data-crops]") && show(target.closest("[data-crops]")),
);
for (const move of ["pointerdown", "pointermove"]) dialog.addEventListener(move, point);
