// @ts-check
// Turns a page from one group of a split party to another, and lets the GM drag characters between them.
import { toNewest } from "./conversation.js";
import { wish } from "./live.js";

const { body } = document;
const bar = /** @type {HTMLElement} */ (document.getElementById("live-groups"));
const chat = /** @type {HTMLFormElement | null} */ (document.getElementById("chat"));
const KEY = `group ${body.dataset.user} ${body.dataset.campaign}`;
/** The group that was pressed, until the server has drawn the page for it. */
let asked = "";
/** @type {string[] | undefined} The groups that there were when the GM pressed "Split off". */
let beforeSplit;
/** @type {HTMLElement | null} */
let dragged = null;

/** @param {ParentNode | null} root @param {string} selector */
const find = (root, selector) => /** @type {HTMLElement | null} */ (root?.querySelector(selector) ?? null);
/** @param {Event} event @param {string} selector */
const around = ({ target }, selector) =>
  target instanceof Element ? /** @type {HTMLElement | null} */ (target.closest(selector)) : null;
const offered = () => [...bar.querySelectorAll("[data-group]")].map((each) => each.getAttribute("data-group") ?? "");
const shown = () => find(bar, "[aria-pressed=true], p")?.dataset.group ?? "";
const current = () => asked || shown();

/** Has every request of the page name its group. */
function nameGroup() {
  const headers = JSON.parse(body.getAttribute("hx-headers") ?? "{}");
  body.setAttribute("hx-headers", JSON.stringify({ ...headers, "X-Group": current() || undefined }));
}

/** @param {string} group */
function turnTo(group) {
  asked = group === shown() ? "" : group;
  sessionStorage.setItem(KEY, group);
  wish({ group });
  nameGroup();
}

/**
 * A line that was begun for one group waits for it, so that it is not sent to the next.
 * @param {string} group
 */
function choose(group) {
  if (group === current()) return;
  if (chat) {
    for (const name of ["text", "quote", "_picture"]) {
      sessionStorage.setItem(`${KEY} ${current()} ${name}`, chat[name].value);
      chat[name].value = sessionStorage.getItem(`${KEY} ${group} ${name}`) ?? "";
      sessionStorage.removeItem(`${KEY} ${group} ${name}`);
    }
    chat.dispatchEvent(new Event("input"));
    toNewest();
  }
  wish({ view: "" });
  turnTo(group);
}

function followBar() {
  if (asked === shown() || !offered().includes(asked)) asked = "";
  const newest = beforeSplit && offered().findLast((group) => group !== "all" && !beforeSplit?.includes(group));
  if (newest) {
    beforeSplit = undefined;
    choose(newest);
  }
  const remembered = sessionStorage.getItem(KEY);
  if (!shown()) sessionStorage.removeItem(KEY);
  // The group has rejoined the rest, and the GM must not be left speaking to everyone.
  else if (remembered && !offered().includes(remembered)) turnTo(offered()[0]);
  nameGroup();
}

bar.addEventListener("morphed", followBar);
bar.addEventListener("click", (event) => {
  const group = around(event, "button[data-group]")?.dataset.group;
  if (group) choose(group);
});
// A line goes into the outbox with its group, and so keeps it however late it is sent.
chat?.addEventListener("formdata", ({ formData }) => current() && formData.set("group", current()));
chat?.addEventListener("editing", (event) => {
  const { group } = /** @type {CustomEvent} */ (event).detail;
  if (offered().includes(group)) choose(group);
});
const remembered = sessionStorage.getItem(KEY) ?? "";
if (shown()) turnTo(offered().includes(remembered) ? remembered : shown());

/** @param {HTMLElement} mover @param {HTMLElement} place */
function drop(mover, place) {
  const tick = /** @type {HTMLInputElement} */ (mover.querySelector("input"));
  if (place.contains(mover)) return;
  const button = find(place, "[data-move]");
  if (button) {
    for (const other of document.querySelectorAll(".mover > input")) Object.assign(other, { checked: other === tick });
    button.click();
  } else {
    tick.checked = place.id === "split";
    find(place, ".movers")?.append(mover);
    find(place, "[name=name]")?.focus();
  }
}

document.addEventListener("dragstart", (event) => {
  dragged = around(event, ".mover");
  // Firefox and Safari drag nothing that has no data.
  if (dragged) event.dataTransfer?.setData("application/x-character", "moving");
});
document.addEventListener("dragover", (event) => {
  const place = dragged && around(event, "[data-drop]");
  if (place) event.preventDefault();
  for (const each of document.querySelectorAll("[data-drop]")) each.classList.toggle("over", each === place);
});
document.addEventListener("drop", (event) => {
  const place = around(event, "[data-drop]");
  if (!dragged || !place) return;
  event.preventDefault();
  place.classList.remove("over");
  drop(dragged, place);
});
document.addEventListener("dragend", () => {
  dragged = null;
  find(document, "[data-drop].over")?.classList.remove("over");
});
document.addEventListener("submit", (event) => {
  if (around(event, "#split")) beforeSplit = offered();
}, true);
document.addEventListener("answered", (event) => {
  const address = around(event, "[data-move]") && around(event, ".arranging")?.dataset.groups;
  if (address) htmx.ajax("get", address, { target: "#dialog-body", swap: "innerHTML" });
}, true);
