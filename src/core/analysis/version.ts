/** Raise this when the same text would give other terms or chunks: collections then index theirs again. */
export const ANALYSER_VERSION = 1;
