// @ts-check
// What the line in the composer carries: the line that it quotes, and a picture. This is loaded when first used.
import { clearErrors, showError } from "./feedback.js";
import * as pictures from "./kept-pictures.js";
import { newKey } from "./requests.js";

const THUMBNAIL_PX = 96;

const form = /** @type {HTMLFormElement} */ (document.getElementById("chat"));
const bar = /** @type {HTMLElement} */ (document.getElementById("carried"));
const [quoteRow, pictureRow] = bar.querySelectorAll("p");
const { text: box, quote, _picture: picture } = form;
let drawnKey = "";

/**
 * @param {HTMLInputElement} field
 * @param {string} value
 */
function carry(field, value) {
  if (field === picture && picture.value) pictures.forget(picture.value);
  field.value = value;
  form.dispatchEvent(new Event("input"));
  box.focus();
}

/** @param {File} file */
export async function attach(file) {
  clearErrors(form);
  if (file.size > Number(bar.dataset.largest)) return showError(form, { detail: bar.dataset.tooLarge });
  const key = newKey();
  // The line cannot be sent while its picture is being stored, or it would go without.
  form.dataset.attaching = "";
  try {
    await pictures.keep(key, file);
    carry(picture, key);
  } catch {
    showError(form, { detail: bar.dataset.lost });
  }
  delete form.dataset.attaching;
}

/** @param {string} key */
async function drawThumbnail(key) {
  const canvas = /** @type {HTMLCanvasElement} */ (pictureRow.querySelector("canvas"));
  canvas.width = 0;
  const file = await pictures.find(key);
  // A file that this browser cannot draw may still be one that the server reads.
  const image = file && await createImageBitmap(file).catch(() => {});
  if (!image || key !== drawnKey) return;
  canvas.height = THUMBNAIL_PX;
  canvas.width = Math.min(THUMBNAIL_PX * image.width / image.height, 4 * THUMBNAIL_PX);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  image.close();
}

/** The words are taken from the log each time, so none stay here once their line is retracted. */
function quotedWords() {
  const line = document.querySelector(`#live-log > [data-key="${Number(quote.value)}"]`);
  const words = line?.querySelector(".prose")?.textContent;
  return [line?.querySelector(".speaker")?.textContent, words].join(" ").trim() || String(bar.dataset.earlier);
}

function show() {
  quoteRow.hidden = !quote.value;
  pictureRow.hidden = !picture.value;
  bar.hidden = quoteRow.hidden && pictureRow.hidden;
  box.required = !picture.value;
  if (quote.value) quoteRow.querySelector("span")?.replaceChildren(quotedWords());
  if (picture.value === drawnKey) return;
  drawnKey = picture.value;
  if (drawnKey) drawThumbnail(drawnKey);
}

document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: bar.dataset.styles }));
quoteRow.querySelector("button")?.addEventListener("click", () => carry(quote, ""));
pictureRow.querySelector("button")?.addEventListener("click", () => carry(picture, ""));
form.addEventListener("input", show);
document.getElementById("live-log")?.addEventListener("morphed", show);
show();
