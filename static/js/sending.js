// Send moves the composer's line into the outbox. This shows what waits there, and brings a refused line back.
import { restoreField } from "./drafts.js";
import { clearErrors, showError } from "./feedback.js";
import * as outbox from "./outbox.js";
import { speakAs } from "./speakers.js";

const form = document.getElementById("chat");
const box = form?.elements.text;
const list = document.getElementById("outbox");

const fieldsNow = () => Object.fromEntries(new FormData(form));

const hasLine = () => box.value.trim() || form.elements._picture.value;

function setLine(fields) {
  for (const name of ["text", "faces", "quote", "_picture"]) form.elements[name].value = fields[name] ?? "";
  form.dispatchEvent(new Event("input"));
}

function send(event) {
  event.preventDefault();
  box.focus();
  if (!hasLine() || "attaching" in form.dataset) return;
  const speaker = form.querySelector("[name=speaker]:checked")?.parentElement.textContent.trim();
  const audience = form.elements.audience.selectedOptions[0].text;
  clearErrors(form);
  outbox.add(fieldsNow(), { speaker, audience });
  setLine({});
  form.dispatchEvent(new Event("queued"));
}

function bringBack(line) {
  const { speaker, audience } = line.fields;
  form.dispatchEvent(new CustomEvent("editing", { detail: line.fields }));
  restoreField(form.elements.audience, { state: audience, label: line.label.audience });
  form.elements.audience.dispatchEvent(new Event("change", { bubbles: true }));
  if (speaker) speakAs({ value: speaker, name: line.label.speaker });
  setLine(line.fields);
  outbox.remove(line);
  box.focus();
}

/** A refused line returns to the box by itself only if that disturbs nothing which was typed or chosen since. */
function takeRefusal({ detail: { line, problem } }) {
  const now = fieldsNow();
  if (hasLine() || now.quote || now.audience !== line.fields.audience || now.speaker !== line.fields.speaker) return;
  if (now.group !== line.fields.group || document.hidden || !problem.code) return;
  bringBack(line);
  showError(form, problem);
}

function rowFor(line) {
  const row = document.getElementById(line.refusal ? "refused-line" : "waiting-line").content.cloneNode(true);
  row.querySelector("[data-audience]").textContent = line.label.audience;
  row.querySelector("[data-text]").textContent = (line.fields._picture ? "🖼️ " : "") + line.fields.text;
  if (line.refusal) {
    const [edit, again, discard] = row.querySelectorAll("button");
    row.querySelector("[role=alert]").textContent = line.refusal;
    edit.onclick = () => bringBack(line);
    again.onclick = () => outbox.tryAgain(line);
    discard.onclick = () => outbox.remove(line);
  }
  return row;
}

/** Bringing a line back would replace what is in the box. */
function guardEditing() {
  for (const button of list.querySelectorAll("[data-edit]")) button.disabled = Boolean(hasLine());
}

function showOutbox() {
  list.replaceChildren(...outbox.waitingLines().map(rowFor));
  guardEditing();
}

if (form) {
  showOutbox();
  form.addEventListener("submit", send);
  form.addEventListener("outbox", showOutbox);
  form.addEventListener("refused", takeRefusal);
  form.addEventListener("input", guardEditing);
}
