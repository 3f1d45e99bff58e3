// @ts-check
// Keeps the picture of a draft, or of a line in the outbox, until it is sent. It would not fit in localStorage.
import { PICTURES } from "./drafts.js";

/**
 * Runs one request on the store, and gives its result once that is safely written.
 * @template T
 * @param {(store: IDBObjectStore) => IDBRequest<T>} ask
 * @returns {Promise<T>}
 */
function inStore(ask) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(PICTURES);
    opening.onupgradeneeded = () => opening.result.createObjectStore(PICTURES);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(PICTURES, "readwrite");
      const request = ask(transaction.objectStore(PICTURES));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      // An open connection would keep a sign-out from deleting the store.
      opening.result.close();
    };
  });
}

/**
 * @param {string} key
 * @param {Blob} file
 */
export async function keep(key, file) {
  // Safari's private windows can store bytes, but not a file.
  const bytes = await file.arrayBuffer();
  await inStore((store) => store.put(bytes, key));
}

/**
 * Gives a kept picture, or nothing if the browser has lost it.
 * @param {string} key
 */
export async function find(key) {
  const bytes = await inStore((store) => store.get(key)).catch(() => {});
  return bytes ? new Blob([bytes]) : undefined;
}

/** @param {string} key */
export function forget(key) {
  inStore((store) => store.delete(key)).catch(() => {});
}
