// The journal's editor: buttons that wrap the selection, images put in at the caret, and a guard on unsaved text.
import { isEdited } from "./morph.js";

const editor = document.querySelector("[data-guard]");
let leaving = false;

function wrap(before, after = "") {
  const { text } = editor.elements;
  const { selectionStart: start, selectionEnd: end } = text;
  text.setRangeText(before + text.value.slice(start, end) + after);
  text.focus();
  text.setSelectionRange(start + before.length, end + before.length);
  text.dispatchEvent(new Event("input", { bubbles: true }));
}

editor?.addEventListener("click", ({ target }) => target.dataset.wrap && wrap(...target.dataset.wrap.replaceAll("\\n", "\n").split("|")));
editor?.querySelector("[data-links]").addEventListener("change", ({ target }) => {
  const { selectionStart: start, selectionEnd: end } = editor.elements.text;
  // Selected words become the link's label.
  if (start < end) wrap(`[[${target.value}|`, "]]");
  else wrap(`[[${target.value}]]`);
  target.value = "";
});
editor?.addEventListener("htmx:beforeOnLoad", ({ detail }) => (leaving = detail.xhr.status < 300));
document.querySelector("[data-inserts]")?.addEventListener("htmx:afterRequest", ({ detail, target }) => {
  if (detail.successful) wrap(detail.xhr.responseText);
  target.reset();
});
document.addEventListener("evicted", () => (leaving = true));
if (editor) addEventListener("beforeunload", (event) => !leaving && isEdited(editor.elements.text) && event.preventDefault());

for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });
}

for (const field of document.querySelectorAll("[data-zone]")) field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
