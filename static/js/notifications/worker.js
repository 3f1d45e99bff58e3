// The service worker. It shows a push as a notification, and opens the table when that is tapped. It caches nothing.
// A worker's globals are not a page's, so `deno check` does not read this file.

self.addEventListener("install", () => self.skipWaiting());

self.addEventListener("push", (event) => {
  // These are the fields of `Notification` in `campaigns/notifications/push.py`.
  const { title, body, url, tag } = event.data.json();
  const options = { body, tag, renotify: true, icon: "/static/icons/192.png", data: { url } };
  event.waitUntil(self.registration.showNotification(title, options));
});

/**
 * Brings a window that has this page to the front, or else opens one.
 * @param {string} path
 */
async function showPage(path) {
  const windows = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  const open = windows.find((client) => new URL(client.url).pathname === path);
  if (open) await open.focus();
  else await self.clients.openWindow(path);
}

self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(showPage(event.notification.data.url));
});
