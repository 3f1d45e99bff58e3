// A form with `data-draft` keeps what is typed and chosen in the browser, since a phone may drop a page without warning.
import { isEdited, setState, stateOf } from "./morph.js";

export const PREFIX = "draft ";
const forms = [...document.querySelectorAll("form[data-draft]")];

const keyOf = (form) => `${PREFIX}${document.body.dataset.user} ${form.dataset.draft}`;
const savedFor = (form) => JSON.parse(localStorage.getItem(keyOf(form)) ?? "{}");

function save(form) {
  const draft = {};
  for (const control of form.elements) {
    if (control.matches("input[name]:not([type=radio]), textarea, select[name]") && isEdited(control)) {
      draft[control.name] = { state: stateOf(control), label: control.selectedOptions?.[0]?.text };
    }
  }
  if (Object.keys(draft).length === 0) return localStorage.removeItem(keyOf(form));
  // A text goes with the version that it was written against, so that saving it later still notices a clash.
  if (form.elements.version) draft.version = { state: form.elements.version.value };
  localStorage.setItem(keyOf(form), JSON.stringify(draft));
}

function restore(control, { state, label }) {
  // A listener who has left stays chosen, and the server refuses the line. Otherwise it would go to everyone.
  if (control.options && ![...control.options].some((option) => option.value === state)) {
    control.add(new Option(label, state));
  }
  setState(control, state);
}

function restoreAll(form) {
  for (const [name, saved] of Object.entries(savedFor(form))) {
    const control = form.elements[name];
    if (!control) continue;
    restore(control, saved);
    control.closest("details")?.setAttribute("open", "");
    control.closest("[hidden]")?.removeAttribute("hidden");
    form.querySelector("[data-recovered]")?.removeAttribute("hidden");
  }
}

function restoreChoices(form) {
  const draft = savedFor(form);
  for (const select of form.querySelectorAll("select")) {
    if (draft[select.name]) restore(select, draft[select.name]);
  }
}

/** A form that saves itself sends what its last page was closed too soon to send. */
function finishSaving(form) {
  const { text } = savedFor(form);
  if (!text || text.state === form.elements.text.value) return localStorage.removeItem(keyOf(form));
  restoreAll(form);
  addEventListener("load", () => form.requestSubmit());
}

for (const form of forms) {
  if (form.matches("[data-autosave]")) finishSaving(form);
  else restoreAll(form);
  form.addEventListener("input", () => save(form));
  form.addEventListener("morphed", () => restoreChoices(form));
  form.addEventListener("answered", ({ detail }) => detail.leaving ? localStorage.removeItem(keyOf(form)) : save(form));
  form.querySelector("[data-recovered] button")?.addEventListener("click", () => {
    localStorage.removeItem(keyOf(form));
    form.reset();
    location.reload();
  });
}

// Whoever uses the device next must not find them.
document.querySelector("[data-forgets]")?.addEventListener("submit", () => {
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(PREFIX)) localStorage.removeItem(key);
  }
});
