// @ts-check
// Arranges the table's panes: it folds the side ones away, and keeps what is seldom used out of the way.
// The styles read attributes that are set here, since `:has()` on a large element is checked again at every update.

const SIDES = ["left", "right"];
const OPEN_TOOLS = ".toolbox[open]";

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

const main = find("main");
const panel = find("#live-panel");

/** @param {string} side */
const handleOf = (side) => find(`.fold[data-side=${side}]`);

/**
 * The stage and a fight are remembered apart, so that a wide scene does not hide the actions when a fight begins.
 * @param {string} side
 */
const storageKey = (side) => `folded ${main.dataset.view} ${side}`;

function showFolds() {
  for (const side of SIDES) {
    const isFolded = localStorage.getItem(storageKey(side)) === "true";
    main.toggleAttribute(`data-${side}-folded`, isFolded);
    handleOf(side).ariaExpanded = String(!isFolded);
  }
}

/**
 * @param {string} side
 * @param {boolean} isFolded
 */
function setFolded(side, isFolded) {
  localStorage.setItem(storageKey(side), String(isFolded));
  showFolds();
}

function followPanel() {
  // Only one button is prominent at a time, and the panel's comes before the GM's next step.
  find(".strip").classList.toggle("outdone", panel.querySelector(".primary:not(details *)") !== null);
  main.toggleAttribute("data-brief", panel.querySelector(".more-switch > :not(:checked)") !== null);
  main.toggleAttribute("data-offered", panel.querySelector("form.call") !== null);
}

function followPings() {
  find(".tabs [data-shows=board]").classList.toggle("pinged", document.querySelector("#pointers .ping") !== null);
}

function followCalls() {
  main.toggleAttribute("data-called", document.querySelector("#live-call > [data-key=turn]") !== null);
  handleOf("right").classList.toggle("calling", document.querySelector("[data-call]") !== null);
}

/** The focus goes to the menu's own button, so that a dialog has somewhere to give it back to. */
function closeTools() {
  const menu = document.querySelector(OPEN_TOOLS);
  menu?.querySelector("summary")?.focus();
  menu?.removeAttribute("open");
}

/** @param {MouseEvent} event */
function press({ target }) {
  if (!(target instanceof Element)) return;
  if (target.closest(`${OPEN_TOOLS} button`)) closeTools();
  // What these open is in the right pane.
  if (target.closest("[data-notes], [data-attack], [data-shows=panel], button[data-view=route]")) {
    setFolded("right", false);
  }
}

for (const side of SIDES) {
  const handle = handleOf(side);
  handle.addEventListener("click", () => setFolded(side, handle.ariaExpanded === "true"));
}
new MutationObserver(showFolds).observe(main, { attributeFilter: ["data-view"] });
new MutationObserver(followPings).observe(find("#pointers"), { childList: true });
panel.addEventListener("morphed", followPanel);
panel.addEventListener("change", followPanel);
// The plan of a journey brings its own button, after the panel has been drawn.
panel.addEventListener("htmx:afterSwap", followPanel);
panel.addEventListener("morphed", followCalls);
find("#live-call").addEventListener("morphed", followCalls);
// This comes first, so that whatever a click opens in a folded pane can take the focus.
document.addEventListener("click", press, true);
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeTools());
showFolds();
followPanel();
followCalls();
