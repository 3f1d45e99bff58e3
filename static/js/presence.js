// Who is here, and who is typing. Both come as signals, so a page that is only polling shows neither.

const TYPING_MS = 5000;
const ANSWER_MS = 5000;

const [here, typing] = ["here", "typing"].map((id) => document.getElementById(id));
const listed = new Intl.ListFormat(document.documentElement.lang, { style: "narrow", type: "conjunction" });
/** Each of the server's processes sends its own list. */
const lists = new Map();
const typists = new Map();

function showHere() {
  const names = Object.values(Object.assign({}, ...[...lists.values()].map(({ people }) => people)));
  let unnamed = 0;
  for (const list of lists.values()) unnamed += list.unnamed;
  here.hidden = names.length === 0;
  here.firstElementChild.textContent = here.dataset.words.replace("{count}", names.length + unnamed);
  here.firstElementChild.dataset.count = names.length + unnamed;
  here.lastElementChild.textContent = names.join("\n") + (unnamed ? `\n+${unnamed}` : "");
}

function showTyping() {
  const names = [...typists.values()].filter(({ channel }) => channel === document.body.dataset.channel);
  const text = typing.dataset.words.replace("{names}", () => listed.format(names.map(({ name }) => name)));
  typing.textContent = names.length ? text : "";
}

function forget(sender) {
  clearTimeout(typists.get(sender)?.timer);
  typists.delete(sender);
  showTyping();
}

if (here) {
  document.addEventListener("signal:here", ({ detail: { sender, values } }) => {
    lists.set(sender, { people: values.people, unnamed: values.unnamed, at: Date.now() });
    showHere();
  });
  // Every process answers a new socket, so one that does not has gone.
  document.addEventListener("listening", () => {
    const asked = Date.now();
    setTimeout(() => {
      for (const [sender, { at }] of lists) if (at < asked) lists.delete(sender);
      showHere();
    }, ANSWER_MS);
  });
}

if (typing) {
  document.addEventListener("reading", showTyping);
  document.addEventListener("signal:typing", ({ detail: { sender, values } }) => {
    forget(sender);
    if (!values.typing || sender === document.body.dataset.user) return;
    typists.set(sender, { ...values, timer: setTimeout(forget, TYPING_MS, sender) });
    showTyping();
  });
}
