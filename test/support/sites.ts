import { join } from "node:path";
import { SCRATCH } from "./cli.ts";

/** Indexed with default settings before the tests run. The first keeps whole vectors, and the second codes. */
export const HELP_SITE = join(SCRATCH, "help");
export const NPM_SITE = join(SCRATCH, "npm");

export function page(title, body, head = "") {
  return `<!doctype html><html lang="en"><head><meta charset="utf-8"><title>${title}</title>${head}</head>
    <body><main><h1>${title}</h1>${body}</main></body></html>`;
}

/** Sixty words that no other subject has. */
export const prose = (subject) => Array.from({ length: 60 }, (_, at) => subject + at).join(" ");

export const manual = (folder, subjects = ["index", "install", "usage"], head = "") =>
  Object.fromEntries(
    subjects.map((subject) => [`${folder}${subject}.html`, page(subject, prose(subject), head)]),
  );

export function searchPage() {
  return `<!doctype html><html lang="en"><meta name="robots" content="noindex"><title>Search</title>
    <script type="module" src="inkling/widget.js"></script><inkling-search></inkling-search></html>`;
}

export const HELP_PAGES = {
  "not-responding.html": page(
    "Application not responding",
    "<p>When a program hangs and stops reacting to clicks, force it to quit, then launch it again.</p>",
  ),
  "errors/4021.html": page(
    "Upload refused",
    "<p>ERR_4021 means that the storage quota has been used up.</p>",
  ),
  "errors/4012.html": page(
    "Error 4012",
    "<p>ERR_4012 is an error code. An err in the 4000 range, like 4021, is a client error.</p>",
  ),
  "password.html": page(
    "Reset your password",
    "<p>Choose a new one from the link that we send by e-mail.</p>",
  ),
  "bread.html": page("Bread needs yeast", "<p>Knead the dough and let it rise in a warm place.</p>"),
  "billing.html": page(
    "Invoices and payment",
    "<p>We charge your card monthly. Receipts are under Account.</p>",
  ),
  "printing.html": page("Printing", "<p>Pick a printer and a paper size, then press Print.</p>"),
  "wifi.html": page("Wireless networks", "<p>Join a network from the menu bar and enter its key.</p>"),
  "guide/index.html": page(
    "Backups",
    `<p>Copy your data nightly.</p>${"<br>".repeat(80)}
    <h2 id="restore">Restore an archive</h2><p>To bring back deleted files, unpack last night's archive.</p>
    ${"<br>".repeat(80)}<h2 id="schedule">Schedule</h2><p>The nightly job runs at two.</p>`,
  ),
  "markup.html": page(
    "&lt;img src=x onerror=window.hit=1&gt;",
    '<p><code>&lt;img src=x onerror="window.hit=1"&gt;</code> shows an avatar.</p>',
  ),
  "ask.html": searchPage(),
};
