import { readdirSync } from "node:fs";
import { packageFile } from "./package-files.ts";

/** The files that every bundle takes from the package's `browser` folder. */
export function scripts(): string[] {
  return readdirSync(packageFile("browser")).filter((name) => name.endsWith(".js"));
}

/** Starts each of them, which is how a later build knows that it may replace them. */
export const SCRIPT_BANNER = "/*! Inkling */";

/** The licences of what is built into a folder's files, and the words that start them. */
export const NOTICES_FILE = "third-party-notices.txt";
export const NOTICES_HEADING = "Inkling: third-party notices";
