// Tells the user how a request went: beside the field, in the form, or in a toast.

const TOAST_MS = 6000;
export const words = document.getElementById("words").dataset;
let toastTimer;

export function toast(content) {
  const box = document.getElementById("toast");
  box.replaceChildren(content);
  htmx.process(box);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => box.replaceChildren(), TOAST_MS);
}

export function fragment(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

export function clearErrors(form) {
  for (const note of form.querySelectorAll("[data-local]")) note.remove();
  for (const field of form.querySelectorAll("[aria-invalid]")) field.removeAttribute("aria-invalid");
}

/** The server names a field by its path in the state, which ends as the control's name does. */
function fieldFor(form, path) {
  const last = (name) => name.replace(/[?!]|\[\]/g, "").split(".").filter(isNaN).at(-1);
  const visible = [...form.elements].filter((each) => each.name && each.type !== "hidden" && !each.matches(":disabled"));
  if (form.matches("[data-autosave]") && visible.length === 1) return visible[0];
  return path && (visible.find((each) => each.name === path) ?? visible.find((each) => last(each.name) === last(path)));
}

/** Gives a note that stays until it is removed: in the sender's dialog, or else across the top of the page. */
export function showWaiting(sender, text) {
  const note = Object.assign(document.createElement("p"), { className: "waiting", role: "status", textContent: text });
  (sender.closest("#dialog-body") ?? document.body).append(note);
  return note;
}

/** `anyway` sends the request again with the GM's override. */
export function showError(sender, problem, anyway) {
  const note = Object.assign(document.createElement("p"), { className: "error", role: "alert", textContent: problem.detail });
  note.dataset.local = "";
  if (anyway) note.append(Object.assign(document.createElement("button"), { type: "button", textContent: words.anyway, onclick: anyway }));
  const home = sender.isConnected && (sender.closest("form") ?? sender.closest("#dialog-body"));
  if (!home) return toast(note);
  const field = home.elements && fieldFor(home, problem.field);
  if (field?.type === "checkbox" && problem.code === "missing") {
    note.textContent = words.tick;
    (field.closest("label") ?? field).before(note);
  } else if (field) {
    field.setAttribute("aria-invalid", "true");
    for (let box = field; (box = box.parentElement.closest("details")); ) box.open = true;
    (field.closest("label") ?? field).after(note);
  } else home.insertBefore(note, home.querySelector(":scope > .primary"));
  // The middle, since a form's button may be stuck over the bottom of the view.
  note.scrollIntoView({ block: field && !home.closest("dialog") ? "nearest" : "center" });
}

/** For a page that is about to load again, or give way to another. */
export const handToastOn = () => sessionStorage.setItem("toast", document.getElementById("toast").innerHTML);
if (sessionStorage.getItem("toast")) toast(fragment(sessionStorage.getItem("toast")));
sessionStorage.removeItem("toast");

document.getElementById("toast").addEventListener("click", (event) => event.currentTarget.replaceChildren());
