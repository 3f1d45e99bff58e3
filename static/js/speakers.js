// Whom the composer speaks as. Each tab keeps its own choice, and a new tab starts from the device's last.
import { PREFIX } from "./drafts.js";

const MOST_RECENT = 5;

const form = document.getElementById("chat");
const KEY = `${PREFIX}${document.body.dataset.user} speakers ${document.body.dataset.campaign}`;
const kept = JSON.parse(localStorage.getItem(KEY) ?? '{"recent": []}');
const remembers = form?.matches("[data-remembers]");
let chosen = remembers ? sessionStorage.getItem(KEY) ?? kept.chosen : undefined;

const radios = (scope) => [...form.querySelectorAll(`${scope} [name=speaker]`)];

function chip({ value, name, palette, colour, face }) {
  const radio = Object.assign(document.createElement("input"), { type: "radio", name: "speaker", value });
  if (palette) radio.dataset.palette = palette;
  const label = Object.assign(document.createElement("label"), { className: `chip ${colour ?? ""}` });
  label.append(radio);
  if (face) label.append(Object.assign(document.createElement("img"), { className: "avatar", src: face, alt: "" }));
  label.append(name);
  return label;
}

// A cropped portrait is an SVG, and the chip of a recent speaker goes without it.
const faceIn = (element) => element.querySelector("img")?.getAttribute("src");

function show() {
  const offered = radios("#live-speakers").map(({ value }) => value);
  const others = kept.recent.filter(({ value }) => !offered.includes(value));
  if (String(others.map(({ value }) => value)) !== String(radios("#recent").map(({ value }) => value))) {
    document.getElementById("recent").replaceChildren(...others.map(chip));
  }
  const radio = radios("").find(({ value }) => value === chosen);
  if (radio) radio.checked = true;
  return radio;
}

function scrollToChosen() {
  const row = form.querySelector(".speakers");
  const label = row.querySelector(":checked")?.parentElement;
  if (label) row.scrollLeft = label.offsetLeft + label.offsetWidth / 2 - row.clientWidth / 2;
}

export function speakAs(speaker) {
  chosen = speaker.value;
  if ("gm" in document.body.dataset && chosen.includes(":") && !kept.recent.some(({ value }) => value === chosen)) {
    kept.recent = [speaker, ...kept.recent].slice(0, MOST_RECENT);
  }
  if (remembers) {
    kept.chosen = chosen;
    sessionStorage.setItem(KEY, chosen);
  }
  localStorage.setItem(KEY, JSON.stringify(kept));
  show()?.parentElement.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function chooseInDialog(speaker) {
  document.getElementById("dialog").close();
  speakAs(speaker);
  form.elements.text.focus();
}

if (form) {
  if (remembers) sessionStorage.setItem(KEY, chosen ?? "");
  show();
  // The chosen speaker may be far along a row that scrolls, and a phone draws the row only when it is turned to.
  new ResizeObserver(scrollToChosen).observe(form.querySelector(".speakers"));
  form.addEventListener("morphed", show);
  form.addEventListener("change", ({ target }) => {
    if (target.name !== "speaker") return;
    const { innerText, classList } = target.parentElement;
    const look = { colour: classList[1], face: faceIn(target.parentElement) };
    speakAs({ value: target.value, name: innerText.trim(), palette: target.dataset.palette, ...look });
  });
  // After a tap, and not after an arrow key, which is moving among the speakers.
  form.addEventListener("click", ({ target, detail }) => {
    if (detail && target.name === "speaker") form.elements.text.focus();
  });
  document.addEventListener("click", ({ target }) => {
    const { speaker, palette, colour } = target.dataset ?? {};
    if (speaker) {
      chooseInDialog({ value: speaker, name: target.textContent.trim(), palette, colour, face: faceIn(target) });
    }
  });
  document.addEventListener("submit", (event) => {
    if (event.target.getAttribute("id") !== "alias") return;
    event.preventDefault();
    const name = event.target.elements.alias.value.trim();
    if (name) chooseInDialog({ value: `alias:${name}`, name });
  });
}
