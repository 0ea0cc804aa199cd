import { bytesOf } from "./files.js";

/** The Lessons menu shows the folder's name. */
export const courseFolder = "/This Course";

/**
 * Fetches a teacher's lessons and their pictures. A web host lists no folder, so lessons/index.txt names them, one on
 * each line.
 * @returns {Promise<{ files: Map<string, Uint8Array>, missing: string[] }>}
 */
export async function fetchCourse() {
  const index = (await fetchLessonFile("index.txt")) ?? new Uint8Array();
  const lines = new TextDecoder().decode(index).split("\n");
  const names = lines.map((line) => line.trim()).filter((name) => name !== "" && name !== "index.txt");
  const files = new Map();
  /** @type {string[]} */
  const missing = [];
  const add = async (/** @type {string} */ name) => {
    const isInside = name.split("/").every((part) => part !== "" && part !== "..");
    const bytes = isInside ? await fetchLessonFile(name) : undefined;
    if (bytes) files.set(`${courseFolder}/${name}`, bytes);
    else missing.push(name);
  };
  await Promise.all(names.map(add));
  return { files, missing };
}

/** @param {string} name */
async function fetchLessonFile(name) {
  // A teacher's edit must show at the next visit.
  const address = `lessons/${name.split("/").map(encodeURIComponent).join("/")}`;
  const response = await fetch(address, { cache: "no-cache" }).catch(() => undefined);
  return response?.ok ? bytesOf(name, await response.blob()) : undefined;
}
