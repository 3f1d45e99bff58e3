// The catalogue's results follow the campaign. The live region `stock` changes whenever they might have.
import { morph } from "./morph.js";

const stock = document.getElementById("live-stock");
let newestRequest = 0;

/** Returns the address of the results that the page should be showing now. */
function address() {
  const form = document.getElementById("search");
  const query = new URLSearchParams(new FormData(form));
  query.set("start", document.getElementById("results-page").dataset.start);
  return `${form.getAttribute("hx-get")}?${query}`;
}

async function refresh() {
  const request = ++newestRequest;
  const asked = address();
  try {
    const reply = await fetch(asked, { headers: { "HX-Request": "true" } });
    const html = await reply.text();
    if (!reply.ok || request !== newestRequest) return;
    // The reader has searched or turned the page meanwhile, so this answer is for another list.
    if (asked !== address()) return await refresh();
    // Morphing keeps the focus, and keeps a button whose purchase is still on its way.
    morph(document.getElementById("results"), html);
  } catch {
    // The link is down. The socket will connect again, and that refreshes the results.
  }
}

if (stock) {
  stock.addEventListener("morphed", refresh);
  document.addEventListener("sent", refresh);
  document.addEventListener("listening", refresh);
}
