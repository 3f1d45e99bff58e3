// A sheet's fields save themselves, so a slip must not do harm unasked: their edits are sent as `careful`.
import { words } from "./feedback.js";

const confirmed = new WeakSet();

function sendCarefully({ detail: { elt: sender, parameters } }) {
  if (parameters.type === "edit" && !confirmed.delete(sender)) parameters.careful = "true";
}

/** Whoever may edit the sheet may go ahead, which is why this is not the GM's `force`. */
function offerToConfirm({ detail: { elt: form, xhr } }) {
  if (xhr.status !== 409 || !xhr.getResponseHeader("Content-Type")?.includes("json")) return;
  if (JSON.parse(xhr.responseText).code !== "grave_edit") return;
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: words.anyway });
  button.addEventListener("click", () => {
    confirmed.add(form);
    form.requestSubmit();
  });
  form.querySelector(".error")?.append(button);
}

// On the window, so that the request is complete before forms.js gives it its idempotency key.
window.addEventListener("htmx:configRequest", sendCarefully, true);
document.addEventListener("htmx:responseError", offerToConfirm);
