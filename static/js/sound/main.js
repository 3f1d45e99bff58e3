// @ts-check
// Plays what `table/sound/menu.html` names. The players are outside that region, so that no update disturbs them.
import { turn, turns, wantTurn, withdraw } from "./tabs.js";

const region = /** @type {HTMLElement} */ (document.getElementById("live-sound"));
const music = Object.assign(new Audio(), { id: "music", loop: true });
const once = Object.assign(new Audio(), { id: "sound-once" });
document.body.append(music, once);

// A GM's laptop may drive the shared screen too, so each of the two has its own settings.
const SETTINGS_KEY = document.body.classList.contains("screen") ? "sound of the screen" : "sound";
/** @type {{volume: number, muted: boolean}} */
const settings = { volume: 70, muted: false, ...JSON.parse(localStorage.getItem(SETTINGS_KEY) ?? "{}") };

const wanted = () => document.getElementById("sound")?.dataset ?? {};
/** @param {string} name */
const control = (name) => /** @type {HTMLInputElement} */ (document.getElementById(`sound-${name}`));

/** The browser has refused to play until it gets a tap. */
let needsTap = false;
let wasOffline = false;
/** What the page came with was played before its reader arrived. */
let previous = "wasSilent" in region.dataset ? {} : { ...wanted() };
const pastPlayings = new Set([previous.playing]);
/** This address is played once, as soon as it is known that no other tab will play it. */
let due = "";

/** @param {HTMLAudioElement} player */
async function play(player) {
  try {
    await player.play();
  } catch (error) {
    // Any other failure is a sound that was replaced or did not arrive.
    if (/** @type {Error} */ (error).name !== "NotAllowedError") return;
    needsTap = true;
    follow();
  }
}

/** Notes a sound that has only now been played. One that comes by an undo, a reconnection or another group has not. */
function noticePlayedOnce() {
  const now = { ...wanted() };
  if (now.playing !== previous.playing) {
    const isSameGroup = now.heardIn === (previous.heardIn ?? now.heardIn);
    const isLater = Number(now.number ?? -1) >= Number(previous.number ?? 0);
    const isNew = isSameGroup && isLater && !wasOffline && !pastPlayings.has(now.playing);
    due = isNew ? now.once ?? "" : "";
    pastPlayings.add(now.playing);
    once.pause();
  }
  previous = now;
}

/** @param {string} address */
function loop(address) {
  if (music.getAttribute("src") !== address) {
    music.src = address;
  } else if (music.error) {
    // The connection broke, so the music goes on from where it stopped.
    const position = music.currentTime;
    music.load();
    music.currentTime = position;
  }
  if (music.paused) play(music);
}

function showControls() {
  if (!control("volume")) return;
  control("volume").value = String(settings.volume);
  control("muted").checked = settings.muted;
  control("tap").hidden = !needsTap || settings.muted;
  control("elsewhere").hidden = turn !== "theirs";
  // An iPhone leaves the volume to its own buttons.
  control("volume").disabled = CSS.supports("selector(:volume-locked)") && music.matches(":volume-locked");
}

function follow() {
  noticePlayedOnce();
  const address = wanted().music;
  const couldPlay = Boolean(address || wanted().once) && !settings.muted && !needsTap;
  if (couldPlay) wantTurn(Boolean(address));
  else withdraw();

  // The ear hears a square as an even rise.
  music.volume = once.volume = (settings.volume / 100) ** 2;
  if (address && turn === "ours") loop(address);
  else music.pause();
  if (!address) music.removeAttribute("src");

  if (!couldPlay || turn === "theirs") {
    due = "";
    once.pause();
  } else if (due && turn === "ours") {
    once.src = due;
    due = "";
    play(once);
  }
  showControls();
}

/** Safari lets a player start by itself only if it has once been loaded during a tap. */
function unlock() {
  for (const player of [music, once]) if (player.paused) player.load();
  needsTap = false;
  follow();
}

region.addEventListener("input", () => {
  settings.volume = Number(control("volume").value);
  settings.muted = control("muted").checked;
  localStorage.setItem(SETTINGS_KEY, JSON.stringify(settings));
  follow();
});

let wasTapped = false;
document.addEventListener("click", ({ target }) => {
  // Showing the settings again in the middle of this click would put the tick back as it was.
  if (target === control("muted")) return;
  if (needsTap || !wasTapped) unlock();
  wasTapped = true;
});

// This is told only after the update that ends an outage has been drawn.
const connection = new MutationObserver(() => wasOffline = document.body.dataset.connection === "lost");
connection.observe(document.body, { attributeFilter: ["data-connection"] });

region.addEventListener("morphed", follow);
turns.addEventListener("change", follow);
document.addEventListener("listening", follow);
addEventListener("pagehide", withdraw);
addEventListener("pageshow", follow);
follow();
