// Makes a player's turn unmistakable: in the tab's title and, if they have switched it on, by a chime.

const title = document.title;
const chimeSwitch = document.getElementById("chime");
let current, audio, unread;

const retitle = () => (document.title = (unread ? `(${unread}) ` : "") + (current ? `● ${current} · ` : "") + title);

export function showUnread(count) {
  if (count === unread) return;
  unread = count;
  retitle();
}

function wakeAudio() {
  audio ??= new AudioContext();
  audio.resume();
}

function chime() {
  wakeAudio();
  [660, 880].forEach((frequency, beat) => {
    const start = audio.currentTime + beat * 0.16;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio, { gain: 0.2 });
    volume.gain.setTargetAtTime(0, start, 0.12);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.8);
  });
}

function update() {
  const call = document.querySelector("[data-call]")?.dataset.call;
  if (call === current) return;
  if (call) {
    if (chimeSwitch?.checked) chime();
    document.querySelector("[data-shows=panel]")?.setAttribute("data-calling", "");
  }
  if (!call) document.querySelector("[data-calling]")?.removeAttribute("data-calling");
  current = call;
  retitle();
}

update();
document.addEventListener("morphed", update);
if (chimeSwitch) {
  chimeSwitch.checked = localStorage.getItem("chime") === "true";
  chimeSwitch.addEventListener("change", () => {
    localStorage.setItem("chime", chimeSwitch.checked);
    if (chimeSwitch.checked) chime();
  });
  // Browsers allow sound only after a touch has ended, and a phone takes that back whenever it has slept.
  for (const gesture of ["touchend", "click", "keydown"]) addEventListener(gesture, () => chimeSwitch.checked && wakeAudio());
}

// A handout that has been folded away stays so from page to page.
const handout = document.querySelector(".handout");
if (handout && sessionStorage.getItem("folded") === handout.dataset.key) handout.open = false;
document.addEventListener("toggle", ({ target }) => target.matches(".handout") && sessionStorage.setItem("folded", target.open ? "" : target.dataset.key), true);

// In a long order, whoever is acting is kept in view. Only the list scrolls, never the page.
const roster = document.getElementById("roster");
let followed;
function followTurn() {
  const row = roster?.querySelector(".current");
  if (row && row !== followed) roster.scrollTo({ top: row.offsetTop - roster.clientHeight / 3 });
  followed = row;
}
followTurn();
roster?.addEventListener("morphed", () => requestAnimationFrame(followTurn));
