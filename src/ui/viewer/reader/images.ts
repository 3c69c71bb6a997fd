import { imageTypeOf } from "inkling-search/files";
import { element } from "../../shared/dom.ts";
import type { Docs } from "./open-set.ts";

const SVG = "image/svg+xml";

/** Gives an image its picture from the set or from its own data, and never from the network. Else its text stands in. */
export async function showImage(
  image: HTMLImageElement,
  { docs, path, signal }: { docs: Docs; path: string; signal: AbortSignal },
): Promise<void> {
  const written = image.getAttribute("src") ?? "";
  image.removeAttribute("src");
  try {
    const target = docs.files.target(written, { id: path });
    if (/^data:image\/svg\+xml[;,]/i.test(written)) image.src = await sealed(written);
    else if (/^data:image\/(png|jpeg|gif|webp|avif)[;,]/i.test(written)) image.src = written;
    else if (target && "path" in target) image.src = await addressOf(target.path, docs, signal);
    await image.decode();
  } catch {
    const text = image.alt || "An image that is not part of this set";
    image.replaceWith(element("span", { class: "missing-image" }, text));
  }
}

async function addressOf(path: string, docs: Docs, signal: AbortSignal): Promise<string> {
  const type = imageTypeOf(path);
  if (!type) throw new Error(`${path} is not an image.`);
  const file = new Blob([await docs.read(path)], { type });
  if (type === SVG) return sealed(await dataUrlOf(file));
  signal.throwIfAborted();
  const url = URL.createObjectURL(file);
  signal.addEventListener("abort", () => URL.revokeObjectURL(url));
  return url;
}

/** An SVG is inert only while it is an image. Inside an SVG of ours it stays one, even in a tab of its own. */
async function sealed(dataUrl: string): Promise<string> {
  const probe = Object.assign(new Image(), { src: dataUrl });
  await probe.decode();
  const [width, height] = [probe.naturalWidth || 600, probe.naturalHeight || 400];
  const size = `width="${width}" height="${height}"`;
  const href = probe.src.replace(/[&<"]/g, encodeURIComponent);
  const wrapper = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" ${size}><image ${size} href="${href}"/></svg>`;
  return dataUrlOf(new Blob([wrapper], { type: SVG }));
}

function dataUrlOf(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), {
      onload: () => resolve(reader.result as string),
      onerror: reject,
    });
    reader.readAsDataURL(file);
  });
}
