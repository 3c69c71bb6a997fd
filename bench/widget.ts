/** Measures the widget on an indexed site, beside Pagefind's dialog: `npx tsx bench/widget.ts <site> <query>...` */
import { writeFileSync } from "node:fs";
import { listen, staticHost } from "../src/node/io/static-host.ts";
import { openSiteFolder } from "../src/node/open-site.ts";
import { launchChromium } from "../test/support/chromium.ts";
import { quantile } from "./figures.ts";
import { addPagefind } from "./speed/contenders.ts";
import { slowLine } from "./speed/slow-line.ts";

/** An event of Chromium's trace. Times are in microseconds. */
interface Traced {
  name: string;
  pid: number;
  tid: number;
  dur?: number;
  tdur?: number;
  args?: { name?: string };
}

const LINE = [9_000_000, 60] as const;
const KEYSTROKE_MS = 80;
const COLD_ROUNDS = 3;

const ours = (attributes: string) =>
  `<script type="module" src="/inkling/widget.js"></script><inkling-search mode="dialog" ${attributes}></inkling-search>`;
const PAGES = {
  pagefind: `<link rel="stylesheet" href="/pagefind/pagefind-component-ui.css">
    <script type="module" src="/pagefind/pagefind-component-ui.js"></script>
    <pagefind-modal-trigger></pagefind-modal-trigger><pagefind-modal></pagefind-modal>`,
  inkling: ours(""),
  models: ours('models="on"'),
};

const [site, ...queries] = process.argv.slice(2);
if (!site || queries.length === 0) throw new Error("Give an indexed site and some queries.");
const { stages } = await openSiteFolder(site);
addPagefind(site);
for (const [name, body] of Object.entries(PAGES)) {
  const head = '<!doctype html><meta name="robots" content="noindex"><link rel="icon" href="data:,">';
  writeFileSync(`${site}/measure-${name}.html`, head + body);
}
const { server, url } = await listen(staticHost(site), 0);
const browser = await launchChromium();

/** From the click on the button, with the query pasted at once, until the first result is in the page. */
async function coldVisit(name: string, query: string) {
  const line = await slowLine(Number(new URL(url).port), ...LINE);
  const tab = await browser.newPage();
  await tab.goto(`http://127.0.0.1:${line.port}/measure-${name}.html`, { waitUntil: "networkidle" });
  const loadBytes = line.bytes;
  const ms = await tab.evaluate(async (query) => {
    const root = document.querySelector("inkling-search")?.shadowRoot ?? document;
    const start = performance.now();
    root.querySelector("button")!.click();
    const input = root.querySelector("input")!;
    input.focus();
    input.value = query;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    while (!root.querySelector("a[href]")) {
      if (performance.now() - start > 10_000)
        throw new Error(`No result for "${query}". Give queries that both answer.`);
      await new Promise((resolve) => setTimeout(resolve, 4));
    }
    return performance.now() - start;
  }, query);
  await tab.close();
  line.close();
  return { loadBytes, ms };
}

/** Every task of the page's main thread, from a trace, since `longtask` entries start only at 50 ms. */
async function tasksWhileTyping(name: string, stage: string) {
  const tab = await browser.newPage();
  await tab.goto(`${url}measure-${name}.html`);
  await browser.startTracing(tab, { categories: ["toplevel", "__metadata"] });
  await tab.keyboard.press("Control+k");
  for (const query of queries) {
    await tab.keyboard.press("Control+a");
    await tab.keyboard.type(query, { delay: KEYSTROKE_MS });
    // Waiting by a locator would put Playwright's own script on the thread.
    const shown = () => tab.evaluate('document.querySelector("inkling-search").dataset.stage');
    while ((await shown()) !== stage) await tab.waitForTimeout(200);
  }
  const { traceEvents }: { traceEvents: Traced[] } = JSON.parse(String(await browser.stopTracing()));
  await tab.close();
  const mains = traceEvents.filter(({ args }) => args?.name === "CrRendererMain");
  return traceEvents.filter(
    ({ name, pid, tid, dur }) =>
      dur && name.endsWith("RunTask") && mains.some((main) => main.pid === pid && main.tid === tid),
  );
}

const cold: Record<string, { loadBytes: number; ms: number }[]> = { pagefind: [], inkling: [] };
for (let round = 0; round < COLD_ROUNDS; round++)
  for (const query of queries) for (const name in cold) cold[name]!.push(await coldVisit(name, query));
console.log(`Chromium ${browser.version()}`);
for (const [name, visits] of Object.entries(cold)) {
  const ms = Math.round(
    quantile(
      visits.map(({ ms }) => ms),
      0.5,
    ),
  );
  console.log(
    `${name}: ${(visits[0]!.loadBytes / 1000).toFixed(1)} kB on page load, median ${ms} ms to the first result`,
  );
}
const lastStages = { inkling: stages.slice(0, 2).at(-1)!, ...(stages[2] && { models: stages.at(-1)! }) };
for (const [name, stage] of Object.entries(lastStages)) {
  const tasks = await tasksWhileTyping(name, stage);
  const longest = (field: "dur" | "tdur") =>
    Math.round(tasks.reduce((most, task) => Math.max(most, task[field] ?? 0), 0) / 1000);
  console.log(
    `${name}: the longest of ${tasks.length} tasks took ${longest("dur")} ms; the most CPU time was ${longest("tdur")} ms`,
  );
}
await browser.close();
server.close();
