// Idempotency keys, and finding out what became of a post whose reply never came.
import { toast, words } from "./feedback.js";

const CHECK_TIMEOUT_MS = 8000;
const CHECK_PAUSE_MS = 1500;
// The post may still be on its way, or at work in another of the server's processes.
const UNKNOWNS_TO_GIVE_UP = 3;
const UNANSWERED = "unanswered post";

// crypto.randomUUID does not exist over plain HTTP.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Asks the server once. Gives "saved", "working" or "unknown", or nothing if the server cannot be reached. */
export async function outcomeOf(key) {
  try {
    const options = { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout(CHECK_TIMEOUT_MS) };
    const reply = await fetch(`/sent/${key}/`, options);
    if (reply.status === 401) return "unknown";
    return (await reply.json()).outcome;
  } catch {
    return undefined;
  }
}

/** Keeps asking until the server knows. The key is kept meanwhile, so that a reloaded page goes on asking. */
export async function wasSaved(key) {
  sessionStorage.setItem(UNANSWERED, key);
  let outcome = await outcomeOf(key);
  let unknowns = 0;
  while (outcome !== "saved") {
    if (outcome === "unknown" && ++unknowns === UNKNOWNS_TO_GIVE_UP) break;
    await new Promise((resume) => setTimeout(resume, CHECK_PAUSE_MS));
    outcome = await outcomeOf(key);
  }
  sessionStorage.removeItem(UNANSWERED);
  return outcome === "saved";
}

const leftUnanswered = sessionStorage.getItem(UNANSWERED);
if (leftUnanswered) {
  wasSaved(leftUnanswered).then((saved) => toast(saved ? words.lastSaved : words.lastUnsaved));
}
