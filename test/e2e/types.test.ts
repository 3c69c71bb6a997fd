import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { folderOf } from "../support/cli.ts";

const tsc = (...args) =>
  spawnSync(process.execPath, ["node_modules/typescript/bin/tsc", ...args], { encoding: "utf8" });

test("the published types are sound, and need no package that a user lacks", () => {
  const manifest = readFileSync("package.json", "utf8");
  const { exports } = JSON.parse(manifest);
  // The plugin's need Vite's.
  const files = Object.values(exports).flatMap(({ types }) =>
    types && !types.includes("vite") ? types : [],
  );
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", target: "es2022", types: [] };
  const project = folderOf({
    "package.json": manifest,
    "tsconfig.json": JSON.stringify({ compilerOptions, files }),
  });
  expect(tsc("-p", "tsconfig.types.json", "--outDir", join(project, "dist/types"))).toMatchObject({
    status: 0,
  });

  const { status, stdout } = tsc("-p", project, "--listFiles");
  const others = stdout
    .trim()
    .split("\n")
    .filter(
      (line) =>
        !/\/lib\.[\w.]+\.d\.ts$/.test(line) &&
        !(line.endsWith(".d.ts") && relative(project, line).startsWith("dist")),
    );
  expect([status, others]).toEqual([0, []]);
});
