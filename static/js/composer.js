// The composer: who hears a line, the keys that send it, and the signal that someone is typing.
import { openChannel, toNewest } from "./conversation.js";
import "./sending.js";

const TYPING_EVERY_MS = 3000;

const form = document.getElementById("chat");
const box = form?.elements.text;
const audience = () => form.elements.audience;
const channelOf = (heard) => (heard === "main" || heard === "aside" ? heard : "whisper");
let lastWhisper = "secret";
let signalled = 0;

function signal(more = {}) {
  fetch(form.dataset.typing, {
    method: "POST",
    headers: JSON.parse(document.body.getAttribute("hx-headers")),
    body: new URLSearchParams({ audience: more.stopped ? "main" : audience().value, ...more }),
  }).catch(() => {});
}

function stopTyping() {
  if (Date.now() - signalled < 2 * TYPING_EVERY_MS) signal({ stopped: true });
  signalled = 0;
}

function typed() {
  if (channelOf(audience().value) === "whisper" || !box.value) return stopTyping();
  if (Date.now() - signalled < TYPING_EVERY_MS) return;
  signalled = Date.now();
  signal();
}

function followAudience() {
  const { value } = audience();
  form.dataset.audience = value;
  if (channelOf(value) === "whisper") lastWhisper = value;
  openChannel(channelOf(value));
}

/** Whoever else whispered last, or else whom this reader last whispered to. */
function likelyListener() {
  const options = [...audience().options];
  const authors = [...document.querySelectorAll("#live-log > [data-by]")].map((line) => line.dataset.by).reverse();
  const whisperer = authors.map((name) => options.find((option) => option.dataset.name === name)).find(Boolean);
  return (whisperer ?? options.find(({ value }) => value === lastWhisper))?.value ?? "secret";
}

/** The tab never gives words that have been typed a wider audience, or another listener. */
function followTab() {
  const { channel } = document.body.dataset;
  if ((box.value || form.elements._picture.value) && channelOf(audience().value) === "whisper") return;
  audience().value = form.dataset.audience = { aside: "aside", whisper: likelyListener() }[channel] ?? "main";
  form.dispatchEvent(new Event("input"));
}

const carried = () => import("./carried.js");
const attach = async (file) => (await carried()).attach(file);

function choosePicture() {
  const chooser = Object.assign(document.createElement("input"), { type: "file", accept: "image/*" });
  chooser.onchange = () => chooser.files[0] && attach(chooser.files[0]);
  chooser.click();
}

function paste(event) {
  const [file] = event.clipboardData.files;
  // Text that is copied from an office program comes with a picture of itself.
  if (!file?.type.startsWith("image/") || event.clipboardData.types.includes("text/rtf")) return;
  event.preventDefault();
  attach(file);
}

function quote({ target }) {
  const line = target.closest(".answer")?.closest(".entry");
  if (!line) return;
  form.elements.quote.value = line.dataset.key;
  form.dispatchEvent(new Event("input"));
  box.focus();
}

const showCarried = () => (form.elements.quote.value || form.elements._picture.value) && carried();

if (form) {
  showCarried();
  form.addEventListener("input", showCarried);
  document.getElementById("attach").addEventListener("click", choosePicture);
  document.getElementById("live-log").addEventListener("click", quote);
  box.addEventListener("paste", paste);
  followAudience();
  form.addEventListener("change", ({ target }) => target === audience() && (followAudience(), stopTyping()));
  document.addEventListener("tabbed", followTab);
  box.addEventListener("input", typed);
  // A phone's keyboard has no Shift+Enter, so there Enter starts a new line and the button sends.
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.defaultPrevented || event.shiftKey) return;
    if (!(event.ctrlKey || event.metaKey) && matchMedia("(hover: none)").matches) return;
    event.preventDefault();
    if (box.value.trim() || form.elements._picture.value) form.requestSubmit();
  });
  form.addEventListener("queued", () => {
    stopTyping();
    followAudience();
    toNewest();
  });
}
