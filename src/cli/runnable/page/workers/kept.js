// Downloads that the browser keeps between visits, one for each address.
//
// They are in IndexedDB, because the Cache API is missing on a plain http address, such as a
// classroom's. Nothing here fails: without storage, a file is just fetched again next time.

const DATABASE = "warpbook-tools";
const FILES = "files";

/**
 * @param {IDBTransactionMode} mode
 * @param {(files: IDBObjectStore) => IDBRequest} ask
 * @returns {Promise<any>}
 */
function transact(mode, ask) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(DATABASE, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(FILES);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      try {
        const transaction = opening.result.transaction(FILES, mode);
        const request = ask(transaction.objectStore(FILES));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(transaction.error);
      } catch (error) {
        reject(error);
      }
      opening.result.close();
    };
  });
}

/**
 * @param {string} url
 * @param {string} digest
 * @returns {Promise<ArrayBuffer | null>}
 */
export async function readKept(url, digest) {
  const kept = await transact("readonly", (files) => files.get(url)).catch(() => null);
  return kept?.digest === digest ? kept.packed : null;
}

/**
 * Says whether the browser took it.
 * @param {string} url
 * @param {string} digest
 * @param {ArrayBuffer} packed
 */
export function keep(url, digest, packed) {
  return transact("readwrite", (files) => files.put({ digest, packed }, url)).then(
    () => true,
    () => false,
  );
}
