// What every form and command button does around its request.
import "./taps.js";
import { draftKey } from "./drafts.js";
import { clearErrors, fragment, showError, showWaiting, toast, words } from "./feedback.js";
import { markSaved, morph, served, setState, stateOf } from "./morph.js";
import { newKey, wasSaved } from "./requests.js";

const TYPING_PAUSE_MS = 1200;
const SECOND_TAP_MS = 8000;
const dialog = document.getElementById("dialog");
const inFlight = new WeakMap();
const unanswered = new Map();
const forcing = new WeakSet();
const fields = (form) => [...(form.elements ?? [])].filter((each) => each.matches("input, textarea, select"));
const on = (name, handle) => document.addEventListener(name, handle, true);
// A preview and a query save nothing, so either can simply be sent again. Only a query shows its error.
const isCommand = (sender, verb) => verb === "post" && !sender.matches("[data-preview], [data-query]");
const valueOf = (value) => (value instanceof File ? [value.name, value.size, value.size && value.lastModified] : value);
const contentOf = (formData) => JSON.stringify([...formData].map(([name, value]) => [name, valueOf(value)]));

function stop(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

// Enter that confirms a composition is the input method's. Safari sends it just after the composition ends.
on("keydown", (event) => event.key === "Enter" && (event.isComposing || event.keyCode === 229) && event.target.form && event.preventDefault());

// Enter in a field that saves itself both changes and submits it.
on("submit", (event) => {
  const content = contentOf(new FormData(event.target, event.submitter));
  if (inFlight.get(event.target) === content) stop(event);
  else if (event.target.matches("[hx-post]")) inFlight.set(event.target, content);
  else if (event.target.matches("[method=post]")) {
    // A second tap on a slow link would cancel the first, and lose the cookie that its answer carries.
    inFlight.set(event.target, content);
    setTimeout(() => inFlight.delete(event.target), SECOND_TAP_MS);
  }
});

function autosave(form) {
  clearTimeout(form.pause);
  if (!form.querySelector(".clash")) form.requestSubmit();
}

on("change", ({ target }) => target.form?.matches("[data-autosave]") && target.name !== "faces" && autosave(target.form));
on("input", ({ target: { form }, isComposing }) => {
  if (!form?.matches("[data-autosave=typing]")) return;
  clearTimeout(form.pause);
  if (!isComposing) form.pause = setTimeout(() => autosave(form), TYPING_PAUSE_MS);
});

// A request that got no answer may still have arrived, so sending the same again reuses its key.
on("htmx:configRequest", ({ detail }) => {
  if (forcing.delete(detail.elt)) detail.parameters.force = "true";
  // htmx goes on sending the last button pressed until it loses focus, and a field that saves itself would press it again.
  for (const button of detail.elt.querySelectorAll("button[name]")) {
    if (!detail.triggeringEvent?.submitter?.name) detail.formData.delete(button.name);
  }
  if (!isCommand(detail.elt, detail.verb)) return;
  const content = detail.path + contentOf(detail.formData);
  if (!unanswered.has(content)) unanswered.set(content, draftKey(detail.elt) ?? newKey());
  detail.headers["Idempotency-Key"] = unanswered.get(content);
});

function forgetKey(key) {
  for (const [content, kept] of unanswered) if (kept === key) unanswered.delete(content);
}
addEventListener("pageshow", () => unanswered.clear());

function succeeded(sender, xhr, sent) {
  const untouched = fields(sender).filter((field) => stateOf(field) === sent.get(field));
  if (sender.matches("[data-autosave]:not([data-reset])")) untouched.forEach(markSaved);
  else for (const field of untouched) if (field.matches("[data-once]")) setState(field, served(field));
  if (sender.matches("[data-morph]") && xhr.responseText) morph(sender, xhr.responseText);
  else if (sender.matches("[data-autosave]")) {
    sender.dataset.state = "saved";
    document.getElementById("announce").textContent = words.saved;
  }
  if (dialog.contains(sender) && !sender.matches("[data-stay]")) dialog.close();
  if (xhr.getResponseHeader("X-Toast")) toast(fragment(xhr.responseText));
  if (xhr.getResponseHeader("X-Toast") === "undo") document.dispatchEvent(new Event("undone"));
  sender.dispatchEvent(new CustomEvent("answered", { detail: { leaving: Boolean(xhr.getResponseHeader("HX-Redirect")) } }));
  document.dispatchEvent(new Event("sent"));
}

function failed(sender, xhr, submitter) {
  if (xhr.getResponseHeader("X-Version")) return sender.append(fragment(xhr.responseText));
  const json = xhr.getResponseHeader("Content-Type")?.includes("json");
  const problem = json ? JSON.parse(xhr.responseText) : { detail: xhr.status ? words.broken : words.unsent };
  const anyway = () => {
    forcing.add(sender);
    // htmx sends a button's value only after a click on it.
    if (submitter) submitter.click();
    else if (sender.requestSubmit) sender.requestSubmit();
    else sender.click();
  };
  // Choosing the same file again would otherwise be no change, and send nothing.
  if (sender.matches("form[data-autosave]:not(:has(button.primary))")) for (const field of fields(sender)) if (field.type === "file") field.value = "";
  if (sender.dataset.replaces) document.querySelector(sender.dataset.replaces).replaceChildren();
  if (sender.matches("[data-preview]")) sender.replaceChildren();
  else showError(sender, problem, problem.forceable && "gm" in document.body.dataset && anyway);
}

/** Gives a function that sends this request again, byte for byte. */
function repeater(xhr, { path, headers }) {
  const send = xhr.send.bind(xhr);
  let body;
  xhr.send = (sent) => send(body = sent);
  return () => {
    xhr.open("POST", path);
    for (const [name, value] of Object.entries(headers)) if (value) xhr.setRequestHeader(name, value);
    send(body);
  };
}

on("htmx:beforeRequest", ({ detail: { elt: sender, xhr, requestConfig } }) => {
  const sent = new Map(fields(sender).map((field) => [field, stateOf(field)]));
  const commands = isCommand(sender, requestConfig.verb);
  const key = requestConfig.headers["Idempotency-Key"];
  const sendAgain = repeater(xhr, requestConfig);
  let repeated = false;
  if (commands) {
    document.getElementById("toast").replaceChildren();
    clearErrors(sender.closest("#dialog-body") ?? sender);
    delete sender.dataset.state;
  }
  const finish = () => {
    inFlight.delete(sender);
    // A proxy's 502 is no answer, and neither is a redirect until the next page has come.
    const answered = xhr.status > 0 && xhr.status < 500 && !xhr.getResponseHeader("HX-Redirect");
    if (answered) forgetKey(key);
    if (xhr.getResponseHeader("X-Version")) sender.elements.version.value = xhr.getResponseHeader("X-Version");
    if (xhr.status < 200 || xhr.status >= 400) failed(sender, xhr, requestConfig.triggeringEvent?.submitter);
    else if (commands) succeeded(sender, xhr, sent);
  };
  // Heard on the request itself: a live update may have taken the sender off the page by the time it ends.
  const ended = async (tellHtmx) => {
    if (commands && (xhr.status === 0 || xhr.status >= 500)) {
      const note = showWaiting(sender, words.checking);
      const saved = await wasSaved(key);
      note.remove();
      // It was saved, but the server cannot draw its answer. The page shows the truth when it loads again.
      if (saved && repeated && xhr.status === 500) return location.reload();
      repeated = true;
      // The server gives a repeat its first answer, so all goes on as if the reply had come.
      if (saved) return sendAgain();
    }
    finish();
    tellHtmx.call(xhr);
  };
  const { onload, onerror } = xhr;
  xhr.onload = () => ended(onload);
  xhr.onerror = xhr.ontimeout = () => ended(onerror);
});

on("click", ({ target }) => {
  if (!target.matches("[data-take-theirs]")) return;
  const { form } = target;
  form.elements.text.value = form.querySelector(".clash textarea").value;
  markSaved(form.elements.text);
  clearErrors(form);
});
