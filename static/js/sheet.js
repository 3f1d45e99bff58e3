// @ts-check
// This script switches a sheet's tabs and its Edit mode, and helps with picking what to roll.
import "./cropping.js";

const sheet = /** @type {HTMLElement} */ (document.getElementById("sheet"));
const TAB_KEY = `tab of ${location.pathname}`;

/**
 * Shows one of a phone's three tabs. It is shown again when the player comes back from the table.
 * @param {string} name
 */
function showTab(name) {
  sheet.dataset.tab = name;
  sessionStorage.setItem(TAB_KEY, name);
  for (const tab of sheet.querySelectorAll("[data-tab-of-sheet]")) {
    tab.ariaPressed = String(tab.getAttribute("data-tab-of-sheet") === name);
  }
}

/**
 * Closes each gauge that is being changed, except the one that this element is in.
 * @param {Element | null} element
 */
function closeGauges(element) {
  for (const details of sheet.querySelectorAll("details[name=gauge][open]")) {
    if (!details.contains(element)) details.removeAttribute("open");
  }
}

/** @type {HTMLInputElement | null} */
let pickedSkill = null;

/**
 * Picks a skill's usual attribute with it, unless one is picked already. A second tap takes the skill out of the pool.
 * @param {HTMLInputElement} skill
 */
function pickSkill(skill) {
  if (skill === pickedSkill) {
    skill.checked = false;
    pickedSkill = null;
    skill.dispatchEvent(new Event("change", { bubbles: true }));
    return;
  }
  pickedSkill = skill;
  if (sheet.querySelector(".trait [name=attribute]:checked")) return;
  const usual = sheet.querySelector(`[name=attribute][value="${skill.dataset.goesWith}"]`);
  if (usual instanceof HTMLInputElement) usual.checked = true;
}

function dropSkill() {
  if (pickedSkill) pickedSkill.checked = false;
  pickedSkill = null;
}

document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  closeGauges(target);

  const tab = target.closest("[data-tab-of-sheet]")?.getAttribute("data-tab-of-sheet");
  if (tab) showTab(tab);

  if (target.closest("#edit-sheet")) sheet.toggleAttribute("data-editing");

  // A button of the menu opens a dialog or prints, and the menu must not stay open behind that.
  target.closest(".sheet .menu button")?.closest("details")?.removeAttribute("open");

  if (target instanceof HTMLInputElement && target.dataset.goesWith) pickSkill(target);
  // A save is rolled alone.
  if (target.matches(".value input")) dropSkill();
});

sheet.addEventListener("reset", dropSkill);

sheet.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeGauges(null);
});

// Willpower is spent on one roll, so it must not stay ticked for the next.
sheet.addEventListener("answered", (event) => {
  const form = /** @type {Element} */ (event.target);
  const willpower = form.querySelector(".roller [name=willpower]:checked");
  if (willpower instanceof HTMLInputElement) willpower.click();
}, true);

showTab(sessionStorage.getItem(TAB_KEY) ?? "rolls");
