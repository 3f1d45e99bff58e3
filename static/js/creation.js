// @ts-check
// Takes the reader to the top of each new step of creation, and briefly lights the values that a choice has changed.

const form = /** @type {HTMLFormElement} */ (document.getElementById("creation"));
const LIT_MS = 1200;

/** @returns {HTMLElement | null} */
function currentStep() {
  return form.querySelector(".creation-step");
}

/** @returns {Map<Element, string | null>} */
function currentValues() {
  const cells = [...form.querySelectorAll(".creation-values > div")];
  return new Map(cells.map((cell) => [cell, cell.textContent]));
}

let shownStep = currentStep();
let shownValues = currentValues();

form.addEventListener("morphed", () => {
  const step = currentStep();
  if (step !== shownStep) {
    step?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
  shownStep = step;

  const values = currentValues();
  for (const [cell, text] of values) {
    if (shownValues.get(cell) !== text) {
      cell.animate([{ background: "color-mix(in srgb, var(--accent) 35%, transparent)" }, {}], LIT_MS);
    }
  }
  shownValues = values;
});
