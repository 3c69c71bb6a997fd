import { execFileSync } from "node:child_process";
import { createHash, X509Certificate } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type RequestListener } from "node:http";
import { createSecureServer } from "node:http2";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { memoize } from "../../src/core/util/memoize.ts";

export const PROTOCOLS = ["HTTP/1.1", "HTTP/2"] as const;
export type Protocol = (typeof PROTOCOLS)[number];

const COMPRESSED_TYPES: Record<string, string> = {
  js: "text/javascript",
  mjs: "text/javascript",
  json: "application/json",
  wasm: "application/wasm",
};

const PEM = execFileSync(
  "openssl",
  "req -x509 -newkey rsa:2048 -nodes -keyout - -subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1".split(
    " ",
  ),
  { stdio: ["ignore", "pipe", "ignore"] },
);
const KEY_HASH = createHash("sha256")
  .update(new X509Certificate(PEM).publicKey.export({ type: "spki", format: "der" }))
  .digest("base64");
/** Merely ignoring the certificate's error would turn the browser's cache off. */
export const TRUST_THE_HOST = `--ignore-certificate-errors-spki-list=${KEY_HASH}`;

export interface Host {
  port: number;
  requests: string[];
  /** The address of an empty page, by way of this port. */
  blankAt(port: number): string;
  close(): void;
}

/** Serves as a CDN does: from memory, with text compressed ahead of time, and fresh for ten minutes as on GitHub Pages. */
export async function hostOf(site: string, protocol: Protocol, isIsolated = false): Promise<Host> {
  const fileAt = memoize(async (path: string) => {
    const type = COMPRESSED_TYPES[path.split(".").pop()!];
    const bytes = await readFile(join(site, path));
    return {
      body: type ? gzipSync(bytes) : bytes,
      headers: type ? { "content-type": type, "content-encoding": "gzip" } : {},
    };
  });
  const requests: string[] = [];
  const answer: RequestListener = async (request, response) => {
    const path = new URL(request.url!, "http://host").pathname;
    if (isIsolated) {
      response.setHeader("cross-origin-opener-policy", "same-origin");
      response.setHeader("cross-origin-embedder-policy", "require-corp");
    }
    if (path === "/blank")
      return void response
        .writeHead(200, { "content-type": "text/html" })
        .end('<!doctype html><link rel="icon" href="data:,">');
    requests.push(path);
    const file = await fileAt(path).catch(() => undefined);
    if (!file) return void response.writeHead(404).end();
    const fresh = { "cache-control": "max-age=600", etag: `"${file.body.length}"` };
    if (request.headers["if-none-match"] === fresh.etag) return void response.writeHead(304, fresh).end();
    response.writeHead(200, { ...file.headers, ...fresh, "content-length": file.body.length }).end(file.body);
  };
  const server =
    protocol === "HTTP/2"
      ? createSecureServer({ key: PEM, cert: PEM }, answer as never)
      : createServer(answer);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    requests,
    blankAt: (port) => `${protocol === "HTTP/2" ? "https" : "http"}://127.0.0.1:${port}/blank`,
    close: () => void server.close(),
  };
}
