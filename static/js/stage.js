// The table page follows what the table is at, though its reader may look elsewhere and open a page beside it.
import { wish } from "./live.js";
import { showPane } from "./widgets.js";

const main = document.querySelector("main[data-view]");
const region = (name) => document.getElementById(`live-${name}`);
const KEY = `notes ${document.body.dataset.user} ${document.body.dataset.campaign}`;
let exploredMap;
let shownPage;

function openNotes(page) {
  sessionStorage.setItem(KEY, page);
  wish({ notes: page });
}

/** A link to one group of a split party outweighs the group that this tab last chose, which `groups.js` turns to. */
function startIn(group) {
  sessionStorage.setItem(`group ${document.body.dataset.user} ${document.body.dataset.campaign}`, group);
  wish({ group });
}

/** Opens the fold in which the GM plays for a character, as soon as the panel has it. */
function unfold(character) {
  const fold = region("panel").querySelector(`details[data-key="${CSS.escape(character)}"]`);
  if (!fold) return region("panel").addEventListener("morphed", () => unfold(character), { once: true });
  fold.open = true;
  fold.scrollIntoView({ block: "nearest" });
}

/** A phone turns to the pane that matters now, but not from under someone who is typing. */
function turnTo(pane) {
  if (main.dataset.pane && !document.activeElement.matches("textarea, input:not([type=radio])")) showPane(pane);
}

function followView() {
  const view = region("view").textContent;
  if (view === main.dataset.view) return;
  main.dataset.view = view;
  if (view === "stage") turnTo("log");
  else if (!exploredMap) turnTo(region("speakers") ? "panel" : "roster");
}

/** A region is morphed once as its stream begins, which is no change. */
function onChange(name, act) {
  let text = region(name).textContent;
  region(name).addEventListener(
    "morphed",
    ({ target }) => text !== target.textContent && act(text = target.textContent),
  );
}

/** A page that was opened from the foot of another is read from its title. */
function revealNotes() {
  region("notes").scrollIntoView({ block: "nearest" });
  region("notes").querySelector("h3")?.scrollIntoView({ block: "nearest" });
}

function press(event) {
  const control = event.target.closest(":is(a, button):is([data-view], [data-notes])");
  if (!control || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  document.getElementById("dialog").close();
  if (control.dataset.view === "route") showPane("panel");
  if (control.dataset.view) return wish({ view: control.dataset.view });
  openNotes(control.dataset.notes);
  showPane("panel");
  region("notes").addEventListener("morphed", revealNotes, { once: true });
}

/** Another page is read from its beginning, however far down the last one was scrolled. */
function followNotes() {
  const earlier = shownPage;
  shownPage = region("notes").querySelector("article")?.dataset.key;
  if (earlier && shownPage !== earlier) document.getElementById("actions").scrollTop = 0;
}

/** Its script is fetched only by a page that has a board. */
function followBoard() {
  const hasBoard = main.toggleAttribute("data-board", region("board").childElementCount > 0);
  if (hasBoard) import("./board/main.js");
  else if (main.dataset.pane === "board") showPane("panel");

  const earlier = exploredMap;
  exploredMap = region("board").querySelector("[data-exploring]")?.dataset.exploring;
  main.toggleAttribute("data-exploring", Boolean(exploredMap));
  if (exploredMap && exploredMap !== earlier) turnTo("board");
}

/** As is the route's. */
const followRoute = () => region("route").childElementCount && import("./route.js");

/** And the one that plays sounds. */
const followSound = () => region("sound").childElementCount && import("./sound/main.js");

/** And that of a split party, on any page. */
const followGroups = () => document.querySelector("[data-groups]") && import("./groups.js");
region("groups")?.addEventListener("morphed", followGroups);
document.addEventListener("htmx:afterSwap", followGroups);
followGroups();

if (main) {
  region("route").addEventListener("morphed", followRoute);
  followRoute();
  region("sound").addEventListener("morphed", followSound);
  followSound();
  region("view").addEventListener("morphed", followView);
  region("board").addEventListener("morphed", followBoard);
  followBoard();
}

if (main?.dataset.pane) {
  const query = new URLSearchParams(location.search);
  const [linked, view] = [query.get("notes"), query.get("view") ?? ""];
  if (/^\w{1,16}$/.test(view)) wish({ view });
  const [group, character] = [query.get("group"), query.get("for")];
  if (/^\w{1,16}$/.test(group ?? "")) startIn(group);
  if (linked || view || group) history.replaceState(null, "", location.pathname);
  openNotes(/^\w{1,16}$/.test(linked ?? "") ? linked : sessionStorage.getItem(KEY) ?? "");
  showPane(linked || character ? "panel" : main.dataset.pane);
  if (character) unfold(character);
  onChange("unwished", () => wish({ view: "" }));
  onChange("scenenotes", (page) => page && openNotes(""));
  region("notes").addEventListener("morphed", followNotes);
  followNotes();
  document.addEventListener("click", press);
  if (document.querySelector("[data-bookmark]")) import("./bookmark.js").then(({ keepPlace }) => keepPlace(openNotes));
}
// A form may turn the table to what it has made, once it is saved.
document.addEventListener(
  "answered",
  ({ target }) => target.dataset.thenView && wish({ view: target.dataset.thenView }),
  true,
);
