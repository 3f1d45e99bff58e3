// @ts-check
// Downloads an adventure, and shows how far that has come.
import { clearErrors, showError } from "./feedback.js";

const form = /** @type {HTMLFormElement} */ (document.getElementById("export"));
const choices = /** @type {HTMLElement} */ (document.getElementById("choices"));
const status = /** @type {HTMLElement} */ (document.getElementById("export-status"));
const bar = /** @type {HTMLProgressElement} */ (form.querySelector("progress"));

function showChoices() {
  choices.hidden = new FormData(form).get("_extent") !== "part";
}

/**
 * Has the browser save the zip, under the name that the server gave it.
 * @param {XMLHttpRequest} request
 */
function save(request) {
  const disposition = request.getResponseHeader("Content-Disposition") ?? "";
  const [, encoded, plain] = disposition.match(/filename\*=utf-8''(.*)|filename="(.*)"/) ?? [];
  const link = document.createElement("a");
  link.href = URL.createObjectURL(request.response);
  link.download = plain ?? decodeURIComponent(encoded);
  link.click();
}

/**
 * Returns why a request failed. A proxy's error page, or a lost connection, gives no reason of its own.
 * @param {XMLHttpRequest} request
 */
async function problemOf(request) {
  try {
    return JSON.parse(await request.response.text());
  } catch {
    return { detail: status.dataset.failed };
  }
}

/** @param {XMLHttpRequest} request */
async function finish(request) {
  bar.hidden = true;
  const succeeded = request.status === 200;
  status.textContent = succeeded ? status.dataset.done ?? "" : "";
  if (succeeded) save(request);
  else showError(form, await problemOf(request), undefined);
}

/** @param {ProgressEvent} event */
function showProgress(event) {
  if (!event.lengthComputable) return;
  bar.value = event.loaded / event.total;
  const text = status.dataset.downloading ?? "";
  // A screen reader would say it again at each change.
  if (status.textContent !== text) status.textContent = text;
}

/** @param {SubmitEvent} event */
function send(event) {
  event.preventDefault();
  if (!bar.hidden) return;
  clearErrors(form);
  bar.removeAttribute("value");
  bar.hidden = false;
  status.textContent = status.dataset.packing ?? "";

  const fields = new FormData(form);
  // The server takes only so many fields, and a GM may tick a thousand pages.
  fields.set("only", fields.getAll("only").join(" "));

  const request = new XMLHttpRequest();
  request.open("POST", form.action);
  // With this header, a refusal comes as JSON and not as a page.
  request.setRequestHeader("HX-Request", "true");
  request.responseType = "blob";
  request.addEventListener("progress", showProgress);
  request.addEventListener("loadend", () => finish(request));
  request.send(fields);
}

form.addEventListener("change", showChoices);
form.addEventListener("submit", send);
showChoices();
