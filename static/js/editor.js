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

/** Gives words with full-width brackets, since ordinary ones could break the link and lay its title bare. */
function asLabel(words) {
  return words.replaceAll("[", "［").replaceAll("]", "］");
}

/** Puts in a link to what the picker has chosen. Selected words become its label, and a secret asks for some. */
function insertLink(choice) {
  const { text } = editor.elements;
  const title = choice.dataset.link;
  const isSecret = "secret" in choice.dataset;
  if (text.selectionStart < text.selectionEnd) {
    const selected = text.value.slice(text.selectionStart, text.selectionEnd);
    text.setRangeText(asLabel(selected));
    wrap(`[[${title}|`, "]]");
    return;
  }
  const answer = isSecret ? prompt(choice.parentElement.dataset.question) : "";
  if (answer === null) return;
  const label = asLabel(answer.trim());
  wrap(label ? `[[${title}|${label}]]` : `[[${title}]]`);
}

editor?.addEventListener("click", ({ target }) => target.dataset.link && insertLink(target));
editor?.addEventListener("htmx:beforeOnLoad", ({ detail }) => (leaving = detail.xhr.status < 300));
document.querySelector("[data-inserts]")?.addEventListener("htmx:afterRequest", ({ detail, target }) => {
  if (detail.successful) wrap(detail.xhr.responseText);
  target.reset();
});
document.addEventListener("evicted", () => (leaving = true));
if (editor) addEventListener("beforeunload", (event) => !leaving && isEdited(editor.elements.text) && event.preventDefault());
