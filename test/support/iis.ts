import { extname } from "node:path";

/**
 * Part of the default `staticContent` map in IIS 10's applicationHost.config. The whole has no `.bcmap`, `.mjs`,
 * `.wasm` or `.webmanifest` either, and nothing for a file without an extension.
 */
const SERVED = ".bin .css .gz .htm .html .ico .js .json .map .pdf .pfb .png .svg .ttf .txt .woff2 .xml".split(
  " ",
);

export const isServedByIis = (path) => SERVED.includes(extname(path));

/** An `intercept` that answers 404 to any other file, as IIS does, and lists it in `refused`. */
export function iis(refused) {
  return (url, response) => {
    const path = url.replace(/\?.*/s, "");
    if (path.endsWith("/") || isServedByIis(path)) return false;
    refused.push(path);
    return response.writeHead(404).end();
  };
}
