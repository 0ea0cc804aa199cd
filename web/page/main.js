/** @import { Program } from "./program.js" */
import createProgram from "./bankscope.js";
import { courseFolder, fetchCourse } from "./course.js";
import { Fibers } from "./fibers.js";
import { copyIn, copyTo, download, pick, userFolder, writeFile } from "./files.js";
import { Keyboard } from "./keyboard.js";
import * as storage from "./storage.js";

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Downloads and compiles the program at the same time, and shows how far that has come. */
async function fetchProgram() {
  const response = await fetch(new URL("bankscope.bin", import.meta.url));
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status} for its program`);
  const progress = /** @type {HTMLProgressElement} */ (element("progress"));
  const counter = new TransformStream({
    transform(chunk, output) {
      progress.value += chunk.length;
      output.enqueue(chunk);
    },
  });
  const bytes = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(bytes, { headers: { "Content-Type": "application/wasm" } }));
}

/** What the program sees of the browser: see app/window/platform/web/page.h. */
class Page {
  address = location.origin + location.pathname + location.search;
  isDark = matchMedia("(prefers-color-scheme: dark)").matches;
  fibers = new Fibers();
  /** These three say what the window opens with. */
  course = "";
  file = "";
  place = "";

  #keyboard = new Keyboard(/** @type {HTMLTextAreaElement} */ (element("keyboard")), element("screen"));
  #program = /** @type {Program} */ ({});
  #visit = /** @type {storage.Visit} */ ({});
  #isKept = true;

  async start() {
    const [module, course] = await Promise.all([fetchProgram(), fetchCourse()]);
    const program = await this.#instantiate(module);
    for (const [path, bytes] of course.files) writeFile(program.FS, path, bytes);
    this.#program = program;
    this.#visit = storage.resume(program.FS);
    this.course = course.files.size > 0 ? courseFolder : "";
    this.file = this.#visit.file;
    this.place = this.#visit.place;
    this.fibers.attach(program);
    program.callMain();
    const frames = { rel: "stylesheet", href: new URL("frames.css", import.meta.url).href };
    element("screen").firstElementChild?.shadowRoot?.append(Object.assign(document.createElement("link"), frames));
    // After a reload it is no news that unsaved text is back.
    if (performance.getEntriesByType("navigation")[0]?.toJSON().type === "reload") program.notify("");
    if (location.hash !== this.#visit.fragment) this.#openLink();
    if (course.missing.length > 0) program.notify(`The server lacks these lesson files: ${course.missing.join(", ")}`);
    this.#listen();
    // Qt shows and activates its window at the next frame.
    await new Promise(requestAnimationFrame);
    this.#keyboard.attach(program);
  }

  /**
   * @param {WebAssembly.Module} module
   * @returns {Promise<Program>}
   */
  #instantiate(module) {
    return new Promise((made, failed) => {
      /** @type {(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void) => void} */
      const instantiateWasm = (imports, done) => void WebAssembly.instantiate(module, imports).then(done, failed);
      const settings = { page: this, qtContainerElements: [element("screen")], noInitialRun: true, onAbort: stop };
      createProgram({ ...settings, instantiateWasm }).then(made, failed);
    });
  }

  #listen() {
    addEventListener("hashchange", () => this.#openLink());
    addEventListener("beforeunload", (event) => {
      this.#program.remember();
      if (!this.#isKept || !storage.leave(this.#visit)) event.preventDefault();
    });
    // A phone may end a page without the event above.
    addEventListener("pagehide", () => {
      this.#program.remember();
      storage.leave(this.#visit);
    });
    addEventListener("pageshow", () => storage.comeBack(this.#visit));
    document.addEventListener("fullscreenchange", () => {
      if (!document.fullscreenElement) this.#program.leaveFullScreen();
    });
    const takeDrag = (/** @type {DragEvent} */ event) => {
      event.preventDefault();
      event.stopPropagation();
      if (event.type !== "drop" || !event.dataTransfer) return;
      if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory))
        this.#program.notify("Drop the files themselves. For lessons, use Lessons ▸ Open a Folder of Lessons.");
      else this.#take([...event.dataTransfer.files], (path) => this.#program.openDropped(path), false);
    };
    addEventListener("dragover", takeDrag, true);
    addEventListener("drop", takeDrag, true);
  }

  #openLink() {
    this.#visit.fragment = location.hash;
    if (location.hash !== "") this.#program.openLink(location.hash);
  }

  /**
   * Headers that the script lacks, and data, are put beside it. Anything else is opened.
   * @param {File[]} files
   * @param {(path: string) => void} open
   * @param {boolean} isForData Whether `open` waits for the path of a data file.
   */
  async #take(files, open, isForData) {
    if (files.length === 0) return;
    const program = this.#program;
    program.remember();
    const folder = this.#visit.file.replace(/\/[^/]*$/, "") || userFolder;
    const pathBeside = (/** @type {File} */ { name }) =>
      program.wantedPathOf(name) || (/\.(npy|bin|raw|dat)$/i.test(name) ? `${folder}/${name}` : "");
    const areAdded = files.every((file) => !file.webkitRelativePath && pathBeside(file));
    let path = "";
    try {
      if (!areAdded) path = await copyIn(program.FS, files);
      else await copyTo(program.FS, files, pathBeside);
    } catch (error) {
      program.notify(`Nothing was opened: ${error instanceof Error ? error.message : error}`);
      return;
    }
    this.keepFiles();
    if (path || isForData) open(path || pathBeside(files[0]));
    else program.notify(`The script can now use ${files.map((file) => file.name).join(", ")}.`);
  }

  /**
   * @param {boolean} isFolder
   * @param {boolean} isForData
   */
  async pick(isFolder, isForData) {
    this.#take(await pick(isFolder), (path) => this.#program.takePicked(path), isForData);
  }

  download = download;

  keepFiles() {
    storage.keepFiles(this.#program.FS);
  }

  /**
   * @param {string} place
   * @param {string} file
   */
  remember(place, file) {
    this.#isKept = storage.keepVisit(this.#program.FS, Object.assign(this.#visit, { place, file }));
  }

  /** The address must not show a link once the window has left what that opens. */
  forgetLink() {
    if (location.hash !== "") history.replaceState(null, "", this.address);
    this.#visit.fragment = "";
  }

  /** @param {string} fragment */
  openTab(fragment) {
    // With an opener, the tab would start with a copy of this one's storage.
    open(`${this.address}#${fragment}`, "_blank", "noopener");
  }

  /** @param {string} text */
  copyText(text) {
    this.#keyboard.copyText(text);
  }

  paste() {
    this.#keyboard.paste();
  }

  /**
   * Returns false if the page may not.
   * @param {Uint8Array} png
   */
  copyPicture(png) {
    if (!navigator.clipboard) return false;
    const item = new ClipboardItem({ "image/png": new Blob([png.slice()], { type: "image/png" }) });
    navigator.clipboard.write([item]).catch(() => this.#program.notify("Nothing copied: the browser refused."));
    return true;
  }

  /** @param {string} title */
  setTitle(title) {
    document.title = title;
  }

  /**
   * @param {boolean} isDark
   * @param {string} page
   * @param {string} border
   * @param {string} text
   */
  setColours(isDark, page, border, text) {
    for (const [name, value] of Object.entries({ page, border, text, "icon-filter": isDark ? "invert(1)" : "none" }))
      document.documentElement.style.setProperty(`--${name}`, value);
  }

  /** @param {boolean} isWanted */
  setFullScreen(isWanted) {
    if (isWanted === Boolean(document.fullscreenElement)) return;
    // Where the browser refuses, the presentation fills the page.
    (isWanted ? document.documentElement.requestFullscreen?.() : document.exitFullscreen())?.catch(() => {});
  }
}

/** @param {unknown} cause */
function stop(cause) {
  console.error(cause);
  const reason = cause instanceof Error ? cause.message : String(cause);
  element("status").textContent =
    `Bankscope has stopped: ${reason.replace(/\.$/, "")}. Reload the page to try again. ` +
    "It needs a browser from 2023 or later that lets it store data.";
  element("progress").hidden = true;
  element("cover").hidden = false;
}

new Page().start().then(() => (element("cover").hidden = true), stop);
