// The page in Chromium, end to end. The desktop's program reads what it exports. `tools/check-web` runs this.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, beforeEach, test } from "node:test";
import { inflateSync } from "node:zlib";
import { eventually, launch, newProfile, root, serve, Tab } from "./browser.js";

const ownLesson = "# Our own lesson\n\n```cuda\nlane * 7\n```\n\nSeven is odd.\n";
const address = await serve({ "lessons/index.txt": "\ufeff01-odd one.md\r\n", "lessons/01-odd one.md": ownLesson });
const browser = await launch();
const folder = mkdtempSync(join(tmpdir(), "bankscope-web-"));
const kernel = readFileSync(join(root, "tests/data/kernels/transpose.cu"), "utf8");

const desktop = (...words) => execFileSync(join(root, "build/bin/bankscope"), words, { encoding: "utf8" });
const fieldsOf = (link) => new URLSearchParams(new URL(link).hash.slice(1));
const scriptIn = (link) => inflateSync(Buffer.from(fieldsOf(link).get("script"), "base64url")).toString();

let profile;
let faults;

async function open(link = address) {
  const page = await profile.newPage();
  await page.goto(link);
  return new Tab(page).ready();
}

async function reload(tab) {
  await tab.page.reload();
  await tab.ready();
}

const hasTitle = (tab, pattern) =>
  eventually(
    () => tab.page.title(),
    (title) => assert.match(title, pattern),
  );

/** Waits until the figure on show has this verdict, as the description of an exported SVG tells. */
function hasVerdict(tab, pattern) {
  const exported = async () => {
    await tab.closeDialogs();
    await tab.openExport();
    await tab.keys.press("Enter");
    await tab.settle();
    assert.equal(await tab.dialogs(), 2, "there is a figure to save");
    const svg = readFileSync(await tab.downloadAs("figure.svg", folder), "utf8");
    return svg.match(/<desc>([^<]*)/)?.[1];
  };
  return eventually(exported, (description) => assert.match(description, pattern));
}

beforeEach(async () => {
  faults = [];
  profile = await newProfile(browser);
  profile.on("weberror", (event) => faults.push(event.error().message));
  profile.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  profile.on("request", (request) => {
    if (![address, "blob:", "data:"].some((start) => request.url().startsWith(start))) faults.push(request.url());
  });
});

afterEach(async () => {
  await profile.close();
  assert.deepEqual(faults, [], "the page has no errors, and asks no other host for anything");
});

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

test("takes keys before any click, and exports a figure that the desktop reopens", async () => {
  const tab = await open();
  await tab.keys.press("Control+a");
  await tab.keys.type("lane * 8 // caf");
  await tab.keys.insertText("é 中");
  await tab.settle();
  await tab.openExport();
  await tab.toggleDialog("Enter");
  const figure = await tab.downloadAs("stride", folder);
  assert.match(figure, /stride\.png$/);
  assert.match(desktop("analyze", figure), /^8-way conflict: 8 wavefronts where 1 would do/);
  assert.equal(scriptIn(desktop("link", figure, "--base", address).trim()), "lane * 8 // café 中");
});

test("pastes a kernel as it is, and counts it", async () => {
  const tab = await open();
  await tab.replaceText(kernel);
  assert.equal(await tab.text(), kernel);
  await tab.settle();
  await hasVerdict(tab, /32-way conflict: 32 wavefronts where 1 would do/);
});

test("survives a drag of selected text", async () => {
  const tab = await open();
  await tab.replaceText("lane * 2");
  await tab.keys.press("Control+a");
  await tab.page.mouse.move(50, 154);
  await tab.page.mouse.down();
  await tab.page.mouse.move(200, 300, { steps: 8 });
  await tab.page.mouse.up();
  assert.equal(await tab.text(), "lane * 2");
});

test("draws a pattern with the mouse", async () => {
  const tab = await open(desktop("link", "-e", "", "--base", address).trim());
  await tab.keys.press("Control+d");
  await tab.settle();
  // These are the words 0, 32 and 64, which are all in bank 0.
  for (const y of [270, 297, 324]) {
    await tab.page.mouse.click(586, y);
    await tab.settle();
  }
  assert.match(desktop("analyze", await tab.link()), /^3-way conflict/);
});

test("opens a link at its view and request, and copies the same", async () => {
  const link = desktop("link", "-e", kernel, "--view", "array", "--line", "8", "--warp", "3", "--base", address).trim();
  const tab = await open(link);
  assert.equal(await tab.text(), kernel);
  const copied = await tab.link();
  assert.equal(scriptIn(copied), kernel);
  assert.deepEqual([fieldsOf(copied).get("view"), fieldsOf(copied).get("warp")], ["array", "3"]);
});

test("opens a teacher's lesson from beside the page", async () => {
  const tab = await open(desktop("link", "--course", "odd one", "--base", address).trim());
  await hasTitle(tab, /^Our own lesson/);
  assert.equal(await tab.text(), "lane * 7\n");
});

test("keeps a solved exercise and its text over a reload", async () => {
  const tab = await open(`${address}#exercise=pad`);
  const solution = (await tab.text()).replace("tile[32][32]", "tile[32][33]");
  const done = () =>
    tab.page.evaluate(() => {
      const key = Object.keys(localStorage).find((each) => each.endsWith("lessons/done"));
      // Qt stores the names of the lessons that are done in UTF-16.
      return key && localStorage[key].replaceAll("\0", "");
    });
  assert.equal(await done(), undefined);
  await tab.replaceText(solution);
  await eventually(done, (names) => assert.match(names, /exercises\/pad/));
  await reload(tab);
  await hasTitle(tab, /^Pad a transpose/);
  assert.equal(await tab.text(), solution);
  assert.match(await done(), /exercises\/pad/);
});

test("loses nothing to a reload right after a key, or to a closed tab", async () => {
  const tab = await open(`${address}#lesson=strides`);
  await tab.keys.press("Control+a");
  await tab.keys.type("lane * 12");
  await reload(tab);
  await reload(tab);
  assert.equal(await tab.text(), "lane * 12");
  await hasTitle(tab, /^Which strides conflict\? •/);

  const other = await open();
  assert.match(await other.text(), /STRIDE/, "another tab leaves an open one's text alone");
  await tab.page.close({ runBeforeUnload: true });
  await eventually(
    () => tab.page.isClosed(),
    (isClosed) => assert.ok(isClosed),
  );
  assert.equal(await (await open()).text(), "lane * 12");
});

test("asks before a link replaces unsaved text, and Enter saves it", async () => {
  const tab = await open();
  await tab.replaceText("lane * 3");
  await tab.page.evaluate(() => (location.hash = "lesson=banks"));
  await tab.settle();
  await tab.keys.press("Enter");
  await tab.settle();
  assert.equal(readFileSync(await tab.downloadAs("mine", folder), "utf8"), "lane * 3");
  await hasTitle(tab, /^What is a bank/);
});

test("opens a kernel with its header, and has both after a reload", async () => {
  writeFileSync(join(folder, "stride.h"), "#define STRIDE 16\n");
  writeFileSync(join(folder, "k.cu"), '#include "stride.h"\nlane * STRIDE\n');
  const tab = await open();
  await tab.openFiles([join(folder, "stride.h"), join(folder, "k.cu")]);
  await hasTitle(tab, /^k\.cu/);
  await reload(tab);
  await hasTitle(tab, /^k\.cu –/);
  await hasVerdict(tab, /16-way conflict/);
});

test("gives a kernel no other kernel's header, and takes its own later", async () => {
  const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  const script = '#include "stride.h"\nlane * STRIDE\n';
  const tab = await open();
  await tab.openFiles([file("a.cu", script), file("stride.h", "#define STRIDE 16\n")]);
  await hasTitle(tab, /^a\.cu/);
  await tab.openFiles([file("b.cu", script)]);
  await hasTitle(tab, /^b\.cu/);
  await tab.settle();
  await tab.openFiles([file("stride.h", "#define STRIDE 2\n")]);
  await hasVerdict(tab, /^2-way conflict/);
  await hasTitle(tab, /^b\.cu/);
});

test("keeps what was saved from a lesson over a reload", async () => {
  const tab = await open(`${address}#lesson=strides`);
  await tab.replaceText("lane * 5");
  await tab.toggleDialog("Control+s");
  await tab.downloadAs("five", folder);
  await reload(tab);
  assert.equal(await tab.text(), "lane * 5");
});

test("takes links while a dialog is open", async () => {
  const tab = await open();
  await tab.replaceText("lane * 3");
  await tab.openExport();
  for (const link of ["script=eNr", "lesson=banks", "lesson=strides"]) {
    await tab.page.evaluate((link) => (location.hash = link), link);
    await tab.settle();
  }
  await tab.toggleDialog("Escape");
  assert.equal(await tab.text(), "lane * 3");
});

test("cuts and pastes where the browser offers no clipboard interface, as without https", async () => {
  await profile.addInitScript(() => {
    window.testClipboard = navigator.clipboard;
    Object.defineProperty(navigator, "clipboard", { value: undefined });
  });
  const tab = await open();
  await tab.keys.press("Control+a");
  await tab.keys.type("lane");
  for (const key of "axvvac") await tab.keys.press(`Control+${key}`);
  assert.equal(await tab.page.evaluate(() => window.testClipboard.readText()), "lanelane");
});

test("counts a listing of machine code as the profiler does", async () => {
  const tab = await open();
  await tab.openFiles(join(root, "tests/data/sass/wmma_tile.sm_90.sass"));
  await hasTitle(tab, /^wmma_tile/);
  await tab.replaceText("#pragma bankscope block(128) arg(3, 128)\n");
  await tab.keys.press("Control+5");
  await tab.settle();
  // tests/data/profiles/wmma_tile.csv has this total.
  await hasVerdict(tab, /5,376 wavefronts/);
});

test("takes keys while a script runs to its limit, and meets the limit on depth", async () => {
  const tab = await open();
  await tab.replaceText("__shared__ float s[32]; for (;;) s[lane] += 1;");
  await tab.replaceText(`${Array.from({ length: 1300 }, (_, i) => `const int c${i} = c${i + 1};`).join("\n")} c0`);
  await tab.settle();
  await tab.replaceText("lane * 4");
  await tab.settle();
  await hasVerdict(tab, /4-way conflict/);
});

test("works in a browser that cannot suspend its jobs", async () => {
  await profile.addInitScript(() => Object.assign(WebAssembly, { Suspending: undefined, promising: undefined }));
  const tab = await open();
  await tab.replaceText(kernel.replace("PAD = 0", "PAD = 2"));
  await tab.settle();
  await hasVerdict(tab, /^2-way conflict/);
});

test("exports an animation that the desktop reopens", async () => {
  const tab = await open();
  await tab.replaceText("lane * 16");
  await tab.settle();
  await tab.openExport();
  await tab.toggleDialog("Enter");
  assert.match(desktop("analyze", await tab.downloadAs("walk.gif", folder)), /^16-way conflict/);
});

test("copies the figure as a picture", async () => {
  const tab = await open();
  await tab.keys.press("Control+Shift+C");
  await eventually(
    () => tab.page.evaluate(async () => (await navigator.clipboard.read())[0].types),
    (types) => assert.deepEqual(types, ["image/png"]),
  );
});
