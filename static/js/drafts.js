// A form with `data-draft` keeps what is typed and chosen, since a phone may drop a page without warning.
//
// Each tab has its own draft, in sessionStorage. One with text in it also has a spare copy in localStorage, which a
// new tab takes up once the tab that wrote it has gone.
import { isEdited, setState, stateOf } from "./morph.js";
import { newKey } from "./requests.js";

export const PREFIX = "draft ";
/** This is the name of the IndexedDB database that holds the pictures of drafts. */
export const PICTURES = "pictures";
const KEPT_FIELDS = "input[name]:not([type=radio]), textarea, select[name]";
// A tab that crashed could not say that it had gone, so its draft is taken up after this long.
const ABANDONED_MS = 3600000;
const PAGE = newKey();

/** The draft of each form on this page: its fields by name, and `_key` while a post of it is unanswered. */
const drafts = new Map();
const nameOf = (form) => `${PREFIX}${document.body.dataset.user} ${form.dataset.draft}`;
const read = (storage, name) => JSON.parse(storage.getItem(name));

function store(form, draft, isOpen = true) {
  const spare = `${nameOf(form)}#${PAGE}`;
  drafts.set(form, draft);
  sessionStorage.setItem(nameOf(form), JSON.stringify({ draft, spare }));
  if (draft.text || draft.title || draft._picture) {
    localStorage.setItem(spare, JSON.stringify({ ...draft, _openAt: isOpen ? Date.now() : 0 }));
  } else {
    localStorage.removeItem(spare);
  }
}

/** Gives this tab's own draft or, if it has none, one that a closed tab left. */
function takeDraft(form) {
  const own = read(sessionStorage, nameOf(form));
  if (own) localStorage.removeItem(own.spare);
  if (own && Object.keys(own.draft).length) return own.draft;
  for (const name of Object.keys(localStorage)) {
    if (name.split("#")[0] !== nameOf(form)) continue;
    const left = read(localStorage, name);
    if (Date.now() - left._openAt < ABANDONED_MS) continue;
    localStorage.removeItem(name);
    return left;
  }
  return {};
}

function save(form) {
  const draft = {};
  for (const control of form.elements) {
    if (control.matches(KEPT_FIELDS) && isEdited(control)) {
      draft[control.name] = { state: stateOf(control), label: control.selectedOptions?.[0]?.text };
    }
  }
  // A text goes with the version that it was written against, so that saving it later still notices a clash.
  if (Object.keys(draft).length && form.elements.version) draft.version = { state: form.elements.version.value };
  store(form, draft);
}

/** Gives the key to post a draft with. It lasts until the draft changes, so a repeat after a reload acts once. */
export function draftKey(form) {
  const draft = drafts.get(form);
  if (!draft || form.matches("[data-autosave]")) return undefined;
  const key = draft._key ?? newKey();
  store(form, { ...draft, _key: key });
  return key;
}

export function restoreField(control, { state, label }) {
  // A listener who has left stays chosen, and the server refuses the line. Otherwise it would go to everyone.
  if (control.options && ![...control.options].some((option) => option.value === state)) {
    control.add(new Option(label, state));
  }
  setState(control, state);
}

function restoreAll(form) {
  for (const [name, saved] of Object.entries(drafts.get(form))) {
    const control = form.elements[name];
    if (!control) continue;
    restoreField(control, saved);
    control.closest("details")?.setAttribute("open", "");
    control.closest("[hidden]")?.removeAttribute("hidden");
    form.querySelector("[data-recovered]")?.removeAttribute("hidden");
  }
}

function restoreChoices(form) {
  const draft = drafts.get(form);
  for (const select of form.querySelectorAll("select")) {
    if (draft[select.name]) restoreField(select, draft[select.name]);
  }
}

/** A form that saves itself sends what its last page was closed too soon to send. */
function finishSaving(form) {
  const { text } = drafts.get(form);
  if (!text || text.state === form.elements.text.value) return store(form, {});
  restoreAll(form);
  addEventListener("load", () => form.requestSubmit());
}

for (const form of document.querySelectorAll("form[data-draft]")) {
  store(form, takeDraft(form));
  if (form.matches("[data-autosave]")) finishSaving(form);
  else restoreAll(form);
  form.addEventListener("input", () => save(form));
  form.addEventListener("morphed", () => restoreChoices(form));
  form.addEventListener("answered", ({ detail }) => detail.leaving ? store(form, {}) : save(form));
  addEventListener("pagehide", () => store(form, drafts.get(form), false));
  form.querySelector("[data-recovered] button")?.addEventListener("click", () => {
    store(form, {});
    form.reset();
    location.reload();
  });
}

function forgetDrafts() {
  indexedDB.deleteDatabase(PICTURES);
  for (const form of drafts.keys()) drafts.set(form, {});
  for (const storage of [localStorage, sessionStorage]) {
    for (const name of Object.keys(storage)) {
      if (name.startsWith(PREFIX)) storage.removeItem(name);
    }
  }
}

// Signing out makes every tab forget its drafts, so that whoever uses the device next does not find them.
const signingOut = new BroadcastChannel("signing out");
signingOut.addEventListener("message", forgetDrafts);
document.querySelector("[data-forgets]")?.addEventListener("submit", () => {
  signingOut.postMessage("now");
  forgetDrafts();
});
