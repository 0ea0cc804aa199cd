/** @import { FileSystem } from "./program.js" */
import { filesIn, userFolder, writeFile } from "./files.js";

// What a reload brings back. Each tab keeps its own in sessionStorage. A tab that closes with unsaved text also leaves
// that in localStorage, for the next tab that opens without a link. The preferences are Qt's business.

/** The program keeps its copies of unsaved text here, as it does on the desktop. */
const unsavedFolder = "/home/web_user/.local/share/Bankscope/Bankscope/unsaved";
const visitKey = "bankscope/visit";
const filesKey = "bankscope/files";
const leftPrefix = "bankscope/left/";
/** A browser stores about 5 MB for a site, and the unsaved text needs up to 3. */
const keptBytesLimit = 1 << 20;

/**
 * @typedef {object} Visit
 * @property {1} format
 * @property {string} id
 * @property {string} fragment The address's fragment at the time, which has been opened already.
 * @property {string} place A link to the lesson, script, view and request.
 * @property {string} file The path of the open file, if it has one.
 * @property {Record<string, string>} unsaved The copies of unsaved text by path, in base64.
 */

/** @returns {Visit} */
function newVisit() {
  const id = `${Date.now()}-${Math.random().toString(36).slice(2)}`;
  return { format: 1, id, fragment: "", place: "", file: "", unsaved: {} };
}

/**
 * @param {FileSystem} fs
 * @param {string[]} paths
 */
function packed(fs, paths) {
  return Object.fromEntries(paths.map((path) => [path, base64Of(fs.readFile(path))]));
}

/** @param {Uint8Array} bytes */
function base64Of(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += 8192) text += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(text);
}

/**
 * Puts the files of the last visit back, and returns it.
 * @param {FileSystem} fs
 * @returns {Visit}
 */
export function resume(fs) {
  const left = Object.keys(localStorage).filter((key) => key.startsWith(leftPrefix));
  const newest = left.sort().at(-1);
  if (sessionStorage.getItem(visitKey) === null && newest && location.hash === "") {
    const [visit, files] = JSON.parse(localStorage.getItem(newest) ?? "");
    sessionStorage.setItem(visitKey, visit);
    sessionStorage.setItem(filesKey, files);
  }
  /** @type {Visit} */
  const visit = JSON.parse(sessionStorage.getItem(visitKey) ?? "null") ?? newVisit();
  comeBack(visit);
  fs.mkdirTree(userFolder);
  /** @type {Record<string, string>} */
  const files = { ...JSON.parse(sessionStorage.getItem(filesKey) ?? "{}"), ...visit.unsaved };
  for (const [path, text] of Object.entries(files)) {
    const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    writeFile(fs, path, bytes);
  }
  // A duplicated tab starts with its original's storage, and must not share its name.
  return { ...visit, id: newVisit().id, file: visit.file in files ? visit.file : "" };
}

/**
 * Returns false if the browser has no room for it.
 * @param {FileSystem} fs
 * @param {Visit} visit
 */
export function keepVisit(fs, visit) {
  const copies = filesIn(fs, unsavedFolder).filter((path) => path.endsWith(".json"));
  visit.unsaved = packed(fs, copies);
  return tryStoring(sessionStorage, visitKey, JSON.stringify(visit));
}

/**
 * Keeps the newest of the user's files, as far as they fit.
 * @param {FileSystem} fs
 */
export function keepFiles(fs) {
  const paths = filesIn(fs, userFolder).sort((a, b) => +fs.stat(b).mtime - +fs.stat(a).mtime);
  let room = keptBytesLimit;
  const kept = paths.filter((path) => fs.stat(path).size <= room && (room -= fs.stat(path).size) >= 0);
  tryStoring(sessionStorage, filesKey, JSON.stringify(packed(fs, kept)));
}

/**
 * The browser does not say whether the tab is closing or only reloading. Returns false if there is no room.
 * @param {Visit} visit
 */
export function leave(visit) {
  if (Object.keys(visit.unsaved).length === 0) return true;
  const both = [JSON.stringify(visit), sessionStorage.getItem(filesKey) ?? "{}"];
  return tryStoring(localStorage, leftPrefix + visit.id, JSON.stringify(both));
}

/** @param {Visit} visit */
export function comeBack(visit) {
  localStorage.removeItem(leftPrefix + visit.id);
}

/**
 * @param {Storage} storage
 * @param {string} key
 * @param {string} text
 */
function tryStoring(storage, key, text) {
  try {
    storage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}
