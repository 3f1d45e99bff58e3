// Brings part of the page up to date in place. Nodes are kept, not replaced, so focus, caret, scroll,
// an input method's composition and a click in progress all survive; so does whatever the user has changed.

const CONTROLS = "input, textarea, select";
const isToggle = (control) => control.type === "checkbox" || control.type === "radio";
const SENDERS = "[hx-get], [hx-post]";
const isLocal = (node) => node?.matches?.("[data-local]");
const keyOf = (node) => node.id || node.dataset?.key || "";

/** Elements that htmx has yet to see. Most are replaced again untouched, so it is shown them only at the first use. */
const touched = new Set();

function introduceToHtmx({ target }) {
  const used = target.form ?? target.closest?.("form") ?? target;
  for (const node of touched) {
    if (!node.contains(used) && !used.contains(node)) continue;
    touched.delete(node);
    htmx.process(node);
  }
}

for (const use of ["click", "submit", "input", "change", "refresh"]) addEventListener(use, introduceToHtmx, true);

export function served(control) {
  if (isToggle(control)) return control.defaultChecked;
  if (!control.options) return control.defaultValue;
  return ([...control.options].find((option) => option.defaultSelected) ?? control.options[0])?.value;
}

export const stateOf = (control) => (isToggle(control) ? control.checked : control.value);

export function setState(control, state) {
  if (stateOf(control) !== state) control[isToggle(control) ? "checked" : "value"] = state;
}

export const isEdited = (control) => control.type !== "file" && stateOf(control) !== served(control);

/** Takes what a control now holds as what the server has. */
export function markSaved(control) {
  if (isToggle(control)) control.defaultChecked = control.checked;
  else if (control.options) { for (const option of control.options) option.defaultSelected = option.selected; }
  else if (control.type !== "file") control.defaultValue = control.value;
}

function syncAttributes(old, next) {
  const own = (name) =>
    (name === "open" && old.tagName === "DETAILS") || name === "data-state" || name === "aria-invalid";
  for (const { name } of [...old.attributes]) if (!own(name) && !next.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of next.attributes) {
    if (!own(name) && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
}

function syncNode(old, next) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== next.data) old.data = next.data;
    return;
  }
  // Its content came from a request of its own.
  if (old.matches("[data-kept]")) return;
  // A text being written keeps the version it was written against.
  if (
    old.isEqualNode(next) ||
    (old.matches("[data-hold]") && [...old.elements].some((each) => each.matches(CONTROLS) && isEdited(each)))
  ) return;
  syncAttributes(old, next);
  if (old.matches(SENDERS)) touched.add(old);
  syncChildren(old, next);
}

/** Makes these the parent's children. Each pair is a node that it has, a new node, or both. */
function arrange(parent, pairs) {
  const kept = new Set(pairs.map(([match]) => match));
  for (const node of [...parent.childNodes]) if (!kept.has(node) && !isLocal(node)) node.remove();
  let cursor = parent.firstChild;
  for (const [match, next] of pairs) {
    while (isLocal(cursor)) cursor = cursor.nextSibling;
    // Moving an element would take its focus away, so the others move round it.
    if (match && (match === cursor || match.contains(document.activeElement))) cursor = match.nextSibling;
    else parent.insertBefore(match ?? next, cursor);
    if (match && next) syncNode(match, next);
    else if (next?.nodeType === Node.ELEMENT_NODE) touched.add(next);
  }
}

function syncChildren(parent, source) {
  const free = [...parent.childNodes].filter((node) => !isLocal(node));
  const pairs = [...source.childNodes].map((next) => {
    const place = free.findIndex((node) => node.nodeName === next.nodeName && keyOf(node) === keyOf(next));
    return [place < 0 ? undefined : free.splice(place, 1)[0], next];
  });
  arrange(parent, pairs);
}

function parsed(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

function keepingEdits(element, change) {
  const controls = () => [...element.querySelectorAll(CONTROLS)];
  const edited = new Map(controls().filter(isEdited).map((control) => [control, stateOf(control)]));
  change();
  for (const control of controls()) {
    if (!edited.has(control) && control.type !== "file") setState(control, served(control));
  }
  for (const [control, state] of edited) {
    if (!control.options || [...control.options].some((option) => option.value === state)) setState(control, state);
  }
  for (const node of touched) if (!node.isConnected) touched.delete(node);
  element.dispatchEvent(new CustomEvent("morphed", { bubbles: true }));
}

export function morph(element, html) {
  keepingEdits(element, () => syncChildren(element, parsed(html)));
}

/** For a list whose rows are given by key. A row whose HTML is as it was `before` is not even parsed. */
export function morphRows(list, rows, before) {
  const nodes = new Map([...list.children].map((node) => [keyOf(node), node]));
  const pairs = [...rows].map(([key, html]) => {
    const isSame = nodes.has(key) && before.get(key) === html;
    return [nodes.get(key), isSame ? undefined : parsed(html).firstElementChild];
  });
  keepingEdits(list, () => arrange(list, pairs));
}
