// @ts-check
// Subscribes this browser to Web Push, or says why it cannot. The form then sends the subscription to the server.

const form = /** @type {HTMLFormElement} */ (document.getElementById("push"));
const button = /** @type {HTMLButtonElement} */ (document.getElementById("subscribe"));

/**
 * Shows the notice with this name, and hides the others.
 * @param {string | null} name
 */
function showObstacle(name) {
  for (const notice of document.querySelectorAll("[data-obstacle]")) {
    notice.toggleAttribute("hidden", notice.getAttribute("data-obstacle") !== name);
  }
}

/** Returns the name of what keeps this page from subscribing at all, or null. */
function lastingObstacle() {
  if (!window.isSecureContext) return "insecure";
  if ("serviceWorker" in navigator && "PushManager" in window) return null;
  // Only Apple's browsers have `standalone`, which is false outside the Home Screen.
  const isInATabOfAnIphone = "standalone" in navigator && !navigator.standalone && navigator.maxTouchPoints > 0;
  return isInATabOfAnIphone ? "home-screen" : "unsupported";
}

/** @returns {Promise<string>} */
async function serverKey() {
  const headers = JSON.parse(document.body.getAttribute("hx-headers") ?? "{}");
  const reply = await fetch(form.dataset.keyUrl ?? "", { method: "POST", headers });
  const answer = await reply.json();
  return answer.key;
}

/** Returns a new subscription. An old one may be another user's, or one that its service has forgotten. */
async function newSubscription() {
  await navigator.serviceWorker.register(form.dataset.workerUrl ?? "");
  const { pushManager } = await navigator.serviceWorker.ready;
  const applicationServerKey = await serverKey();
  const oldSubscription = await pushManager.getSubscription();
  await oldSubscription?.unsubscribe();
  return await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey });
}

/**
 * @param {string} name
 * @param {string | undefined} value
 */
function fill(name, value) {
  const field = /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  field.value = value ?? "";
}

async function subscribe() {
  // Safari asks its user only if this comes straight after the tap.
  const permission = await Notification.requestPermission();
  if (permission !== "granted") {
    showObstacle("denied");
    return;
  }
  const { endpoint, keys } = (await newSubscription()).toJSON();
  fill("endpoint", endpoint);
  fill("keys.p256dh", keys?.p256dh);
  fill("keys.auth", keys?.auth);
  form.requestSubmit();
}

button.addEventListener("click", async () => {
  showObstacle(null);
  // The server will refuse a form with no topic, so the subscription that it has must not be ended first.
  if (!form.querySelector(":checked")) {
    form.requestSubmit();
    return;
  }
  button.disabled = true;
  try {
    await subscribe();
  } catch {
    showObstacle("failed");
  } finally {
    button.disabled = false;
  }
});

const obstacle = lastingObstacle();
if (obstacle) {
  showObstacle(obstacle);
  form.hidden = true;
} else if (Notification.permission === "denied") {
  showObstacle("denied");
}
