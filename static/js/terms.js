// @ts-check
// A tap on a game term opens its explanation, in a dialog of its own that can lie over another.

/** @param {HTMLElement} term */
function addressOf(term) {
  /** @param {string} name */
  const nearest = (name) => term.closest(`[data-${name}]`)?.getAttribute(`data-${name}`) ?? "";
  const query = new URLSearchParams({ term: nearest("term"), character: nearest("character"), game: nearest("game") });
  return `${nearest("campaign") || "/"}explain/?${query}`;
}

/** @param {HTMLElement} term */
async function explain(term) {
  const box = document.createElement("dialog");
  box.className = "explanation";
  try {
    const response = await fetch(addressOf(term), { redirect: "error" });
    if (!response.ok) throw new Error(response.statusText);
    box.innerHTML = await response.text();
    box.setAttribute("aria-labelledby", "explanation-title");
  } catch {
    box.textContent = document.getElementById("offline")?.textContent ?? "";
  }
  // A double tap asks twice.
  if (document.querySelector(".explanation")) return;
  // Leaving the page would lose a form that is open underneath.
  if (term.closest("dialog, form")) box.querySelector("a")?.setAttribute("target", "_blank");

  box.addEventListener("click", (event) => {
    if (event.target === box || box.querySelector("button")?.contains(/** @type {Node} */ (event.target))) box.close();
  });
  // The table's hotkeys must not act behind it.
  box.addEventListener("keydown", (event) => event.stopPropagation());
  box.addEventListener("close", () => {
    box.remove();
    term.focus();
  });
  document.body.append(box);
  box.showModal();

  const { left, top, bottom } = term.getBoundingClientRect();
  const fitsBelow = bottom + box.offsetHeight + 16 < innerHeight;
  box.style.setProperty("--left", `${left}px`);
  box.style.setProperty("--top", `${fitsBelow ? bottom + 6 : top - box.offsetHeight - 6}px`);
}

document.addEventListener("click", (event) => {
  const term = /** @type {Element} */ (event.target).closest(".term[data-term]");
  if (!(term instanceof HTMLElement)) return;
  event.preventDefault();
  explain(term);
});
