import type { Format } from "../documents/document.ts";

/** Raise this when the same text would give other terms or chunks: collections then index theirs again. */
export const ANALYSER_VERSION = 2;

/** The version since which each format is cut into the same chunks, so that an export's vectors still fit them. */
export const SAME_CHUNKS_SINCE: Record<Format, number> = { text: 1, markdown: 2, html: 2 };
