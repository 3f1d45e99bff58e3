// Completes a line from the speaker's own rolls.

const form = document.getElementById("chat");
const box = form?.elements.text;
const [palette, help, button] = ["palette", "dice-help", "rolls"].map((id) => document.getElementById(id));
let loaded;

const folded = (text) => text.normalize("NFKC").toLowerCase().trim();
const offered = () => [...palette.children].filter((line) => !line.hidden);

/** Two characters, so that talk seldom brings it up. */
function filter() {
  const typed = folded(box.value);
  const asked = !help.hidden || typed.length > 1 || typed === "/";
  for (const line of palette.children) {
    const text = folded(line.textContent);
    line.hidden = !asked || text === typed || !text.includes(typed);
  }
  palette.hidden = offered().length === 0;
}

async function load() {
  const source = form.dataset.audience !== "aside" && form.querySelector("[name=speaker]:checked")?.dataset.palette;
  if (source === loaded) return filter();
  loaded = source;
  const reply = source && await fetch(source, { headers: { "HX-Request": "true" } }).catch(() => null);
  const html = reply?.ok ? await reply.text() : "";
  if (source !== loaded) return;
  palette.innerHTML = html;
  filter();
}

function complete(line) {
  box.value = line.textContent;
  box.focus();
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

function showHelp(shown) {
  help.hidden = !shown;
  button.ariaExpanded = shown;
  load();
}

if (form) {
  form.addEventListener("input", () => box.value || !help.hidden ? load() : filter());
  form.addEventListener("queued", () => {
    // The sheet may have changed before the next line.
    loaded = undefined;
    help.hidden = palette.hidden = true;
    button.ariaExpanded = false;
  });
  button.addEventListener("click", () => showHelp(help.hidden));
  palette.addEventListener("click", ({ target }) => target.matches("button") && complete(target));
  box.addEventListener("keydown", (event) => {
    if (palette.hidden || event.isComposing) return;
    if (event.key === "Escape") palette.hidden = true;
    if (event.key !== "Tab" || event.shiftKey || !box.value) return;
    event.preventDefault();
    complete(offered()[0]);
  });
}
