/** @import { FileSystem } from "./program.js" */

/** app/window/platform/web/page.h names the same folder. */
export const userFolder = "/files";

/** The program reads no larger file. */
const bytesLimit = 64 << 20;
const mostFiles = 1000;

const input = document.createElement("input");

/**
 * @param {FileSystem} fs
 * @param {string} path
 * @param {Uint8Array} bytes
 */
export function writeFile(fs, path, bytes) {
  fs.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  fs.writeFile(path, bytes);
}

/**
 * Qt is built without a reader of JPEG, so such a picture is turned into a PNG under its own name.
 * @param {string} name
 * @param {Blob} blob
 */
export async function bytesOf(name, blob) {
  const picture = /\.jpe?g$/i.test(name) ? await createImageBitmap(blob).catch(() => undefined) : undefined;
  if (!picture) return new Uint8Array(await blob.arrayBuffer());
  const canvas = new OffscreenCanvas(picture.width, picture.height);
  canvas.getContext("2d")?.drawImage(picture, 0, 0);
  return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
}

/**
 * Lists the files in a folder and its subfolders.
 * @param {FileSystem} fs
 * @param {string} folder
 * @returns {string[]}
 */
export function filesIn(fs, folder) {
  fs.mkdirTree(folder);
  const paths = fs.readdir(folder).flatMap((name) => (name === "." || name === ".." ? [] : [`${folder}/${name}`]));
  return paths.flatMap((path) => (fs.isDir(fs.stat(path).mode) ? filesIn(fs, path) : [path]));
}

/**
 * Shows the browser's own dialog. The promise stays open if the user cancels.
 * @param {boolean} isFolder
 * @returns {Promise<File[]>}
 */
export function pick(isFolder) {
  Object.assign(input, { type: "file", multiple: true, webkitdirectory: isFolder, value: "" });
  return new Promise((picked) => {
    input.onchange = () => picked([...(input.files ?? [])]);
    input.click();
  });
}

/**
 * Copies files into the user's folder, and returns the path of what to open: the folder that they came in, or else the
 * kernel among them. They get a folder of their own, so that no kernel finds the headers of another.
 * @param {FileSystem} fs
 * @param {File[]} files
 */
export async function copyIn(fs, files) {
  const pickedFolder = files[0].webkitRelativePath.split("/")[0];
  const folder = pickedFolder ? userFolder : `${userFolder}/${Date.now()}`;
  await copyTo(fs, files, (file) => `${folder}/${file.webkitRelativePath || file.name}`);
  const named = (/** @type {RegExp} */ pattern) => files.find((file) => pattern.test(file.name));
  const main = named(/\.bankscope\.cu$/i) ?? named(/\.(cu|sass)$/i) ?? named(/\.(cpp|cc|cuh)$/i) ?? files[0];
  return `${folder}/${pickedFolder || main.name}`;
}

/**
 * @param {FileSystem} fs
 * @param {File[]} files
 * @param {(file: File) => string} pathOf
 */
export async function copyTo(fs, files, pathOf) {
  if (files.length > mostFiles) throw new Error(`a browser takes at most ${mostFiles} files at once`);
  if (files.reduce((sum, file) => sum + file.size, 0) > bytesLimit)
    throw new Error(`a browser takes at most ${bytesLimit >> 20} MiB at once`);
  const contents = await Promise.all(files.map((file) => bytesOf(file.name, file)));
  files.forEach((file, at) => writeFile(fs, pathOf(file), contents[at]));
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
export function download(name, bytes) {
  // With a type of its own, some browsers would show the file in place of the page.
  const href = URL.createObjectURL(new Blob([bytes.slice()], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
