// Measures the page in headless Chromium: `node benchmarks/web_benchmark.js [SCRIPT...]`, after `tools/check-web`.
import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { launch, newProfile, root, serve, site, Tab } from "../tests/web/browser.js";

const address = await serve();
const browser = await launch();
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** Runs in the page before it loads. It notes when Qt paints the picture, and how long the page stands still. */
function watch() {
  window.watched = { paints: [], keys: [], longest: 0, turns: 0 };
  const paint = CanvasRenderingContext2D.prototype.putImageData;
  CanvasRenderingContext2D.prototype.putImageData = function (...words) {
    paint.apply(this, words);
    // The row of the first wavefront is another for each stride.
    const row = words[0].data.subarray(4 * (440 * words[0].width + 570), 4 * (440 * words[0].width + 1400));
    window.watched.paints.push([performance.now(), row.reduce((sum, byte, at) => sum + byte * at, 0)]);
  };
  addEventListener("keydown", (event) => event.isTrusted && window.watched.keys.push(event.timeStamp), true);
  const post = MessagePort.prototype.postMessage;
  MessagePort.prototype.postMessage = function (...words) {
    ++window.watched.turns;
    post.apply(this, words);
  };
  new PerformanceObserver((list) => {
    for (const task of list.getEntries()) window.watched.longest = Math.max(window.watched.longest, task.duration);
  }).observe({ type: "longtask" });
}

async function withTab(measure, megabits) {
  const profile = await newProfile(browser);
  const page = await profile.newPage();
  await page.addInitScript(watch);
  if (megabits) {
    const network = { offline: false, latency: 20, downloadThroughput: megabits * 125_000, uploadThroughput: -1 };
    await (await profile.newCDPSession(page)).send("Network.emulateNetworkConditions", network);
  }
  const tab = new Tab(page);
  await page.goto(address);
  await tab.ready();
  const result = await measure(tab, () => page.evaluate(() => window.watched));
  await profile.close();
  return result;
}

async function firstPicture(_tab, watched) {
  const { paints } = await watched();
  return paints.find(([, row]) => row === paints.at(-1)[1])[0];
}

async function keysToPictures(tab, watched) {
  await tab.replaceText("lane * 1");
  const times = [];
  for (const digit of "2481".repeat(8)) {
    await tab.keys.press("Shift+ArrowLeft");
    await tab.page.waitForTimeout(250);
    const before = (await watched()).paints.at(-1)[1];
    await tab.keys.press(digit);
    await tab.page.waitForTimeout(250);
    const { paints, keys } = await watched();
    times.push(paints.find(([time, row]) => time > keys.at(-1) && row !== before)[0] - keys.at(-1));
  }
  return times;
}

/** Opens the script, types into it, and waits each time for all background work. */
async function longestStandstill(tab, watched, path) {
  const finish = async () => {
    for (let turns; turns !== (turns = (await watched()).turns); ) await tab.page.waitForTimeout(700);
  };
  await tab.page.evaluate(() => (window.watched.longest = 0));
  await tab.openFiles(path);
  await finish();
  await tab.keys.type(" ");
  await finish();
  return (await watched()).longest;
}

const build = readdirSync(site).find((name) => name.startsWith("build-"));
const bytes = readdirSync(join(site, build)).reduce((sum, name) => sum + statSync(join(site, build, name)).size, 0);
console.log(`download: ${(bytes / 1e6).toFixed(2)} MB`);
console.log(`first picture at 20 Mbit/s: ${((await withTab(firstPicture, 20)) / 1000).toFixed(1)} s`);
const times = await withTab(keysToPictures);
console.log(`key to picture: median ${median(times).toFixed(0)} ms, worst ${Math.max(...times).toFixed(0)} ms`);
const usual = ["transpose", "matmul_tiled", "sgemm_register_tile", "production/attention_tiles"];
const scripts = process.argv.slice(2);
for (const path of scripts.length > 0 ? scripts : usual.map((name) => join(root, `tests/data/kernels/${name}.cu`))) {
  const longest = await withTab((tab, watched) => longestStandstill(tab, watched, path));
  console.log(`longest standstill, ${basename(path)}: ${longest > 0 ? longest.toFixed(0) : "under 50"} ms`);
}
await browser.close();
