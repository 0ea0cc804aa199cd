// Serves the built page as a plain host would, and drives it only as a user can: by keys, mouse, clipboard and files.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const site = join(root, "build-web/site");

const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** Serves the site in a subfolder. `extra` maps paths in it to texts that take the place of its files. */
export async function serve(extra = {}) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const path = decodeURIComponent(pathname.replace("/class/", "")) || "index.html";
    const bytes = extra[path] ?? (await readFile(join(site, path)).catch(() => undefined));
    response.writeHead(bytes === undefined ? 404 : 200, { "Content-Type": types[extname(path)] ?? "text/plain" });
    response.end(bytes);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}/class/`;
}

export function launch() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-background-networking"] });
}

/** A profile of its own, with a screen of the size that the tests' mouse positions are for. */
export function newProfile(browser) {
  const permissions = ["clipboard-read", "clipboard-write"];
  return browser.newContext({ viewport: { width: 1440, height: 850 }, permissions });
}

/** Calls `read` until `holds` throws no more. */
export async function eventually(read, holds) {
  for (const end = Date.now() + 60_000; ; await new Promise((done) => setTimeout(done, 100))) {
    try {
      const value = await read();
      holds(value);
      return value;
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

export class Tab {
  constructor(page) {
    this.page = page;
    this.keys = page.keyboard;
    // Playwright takes a moment to start catching these.
    page.on("filechooser", () => {});
  }

  async ready() {
    await this.page.waitForSelector("#cover", { state: "hidden" });
    await this.settle();
    return this;
  }

  /** Waits until the window has painted nothing new for a while. */
  async settle() {
    let last;
    await eventually(
      () => this.page.screenshot({ clip: { x: 480, y: 70, width: 960, height: 780 } }),
      (picture) => {
        const before = last;
        last = picture;
        if (!before?.equals(picture)) throw new Error("the picture keeps changing");
      },
    );
  }

  dialogs() {
    return this.page.locator(".qt-window.has-border:visible").count();
  }

  async closeDialogs() {
    while ((await this.dialogs()) > 0) {
      await this.keys.press("Escape");
      await this.settle();
    }
  }

  /** The key does nothing until the first analysis has ended. */
  async openExport() {
    const press = async () => {
      await this.keys.press("Control+e");
      await this.settle();
      return this.dialogs();
    };
    await eventually(press, (count) => assert.equal(count, 1));
  }

  /** Presses a key that opens a dialog, or closes one, and waits for that. */
  async toggleDialog(key) {
    const dialogs = () => this.dialogs();
    const before = await dialogs();
    await this.keys.press(key);
    await eventually(dialogs, (count) => {
      if (count === before) throw new Error(`${key} opens or closes no dialog`);
    });
    await this.settle();
  }

  async replaceText(text) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.keys.press("Control+a");
    await this.keys.press("Control+v");
  }

  async copiedBy(key) {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.keys.press(key);
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async text() {
    await this.keys.press("Control+a");
    return this.copiedBy("Control+c");
  }

  link() {
    return this.copiedBy("Control+Shift+L");
  }

  async openFiles(paths) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.keys.press("Control+o");
    await (await chooser).setFiles(paths);
  }

  /** Gives the name that the open dialog asks for, and saves the download in a folder. */
  async downloadAs(name, folder) {
    const started = this.page.waitForEvent("download");
    await this.keys.type(`${name}\n`);
    const download = await started;
    const path = join(folder, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }
}
