import { once } from "node:events";
import { realpathSync, statSync } from "node:fs";
import { createServer, type RequestListener, type Server, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import compression from "compression";
import serveStatic from "serve-static";
import { badInput } from "../../core/errors.ts";
import { isHidden, pathInside, siteRoot } from "./site-files.ts";

/** Answers as a static host would: compressed text, ETags, and `/guide` for `guide.html`. */
export function staticHost(folder: string): RequestListener {
  const root = siteRoot(folder);
  const compress = compression({ filter: isText }) as unknown as (
    ...args: [...Parameters<RequestListener>, () => void]
  ) => void;
  const send = serveStatic(root, { extensions: ["html"] });
  return (request, response) => {
    const refuse = (status: number) =>
      void response.writeHead(status, { "content-type": "text/plain" }).end(STATUS_CODES[status]);
    if (!staysInside(root, request.url!)) return refuse(404);
    compress(request, response, () => send(request, response, (error) => refuse(error?.status ?? 404)));
  };
}

/** Listens on loopback only. Port 0 takes any free one. */
export async function listen(host: RequestListener, port: number): Promise<{ server: Server; url: string }> {
  const server = createServer(host).listen(port, "127.0.0.1");
  await once(server, "listening").catch((error: NodeJS.ErrnoException) => {
    throw error.code === "EADDRINUSE"
      ? badInput(`Port ${port} is in use. Choose another with --port.`)
      : error;
  });
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
}

function isText(_: unknown, response: { getHeader(name: string): unknown }): boolean {
  return /^text\/|json|javascript|xml/.test(String(response.getHeader("content-type")));
}

/** serve-static refuses `..` and dotfiles, but would follow a symbolic link to either. */
function staysInside(root: string, url: string): boolean {
  try {
    const path = join(root, decodeURIComponent(url.replace(/[?#].*/s, "")));
    const isInside = (file: string) =>
      !statSync(file, { throwIfNoEntry: false }) || !isHidden(pathInside(root, realpathSync(file)) ?? "..");
    const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
    return (
      url.startsWith("/") && isInside(path) && isInside(isFolder ? join(path, "index.html") : `${path}.html`)
    );
  } catch {
    return false;
  }
}
