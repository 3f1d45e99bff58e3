// @ts-check
// While the GM lines the grid up, this script slides the picture under it. Nothing is saved until the form is.

/** @param {HTMLFormElement} form */
function preview(form) {
  const picture = /** @type {HTMLElement} */ (document.getElementById("picture"));
  const { grid, width, x, y } = picture.dataset;
  const wanted = Object.fromEntries(new FormData(form));
  const across = Number(wanted.across);
  if (!(across >= 1)) return;
  const scale = Number(grid) * across / Number(width);
  picture.setAttribute("transform", `translate(${-wanted.x} ${-wanted.y}) scale(${scale}) translate(${x} ${y})`);
}

document.getElementById("picked")?.addEventListener("input", ({ target }) => {
  const form = /** @type {Element} */ (target).closest("form");
  if (form?.matches("[data-aligns]")) preview(form);
});
