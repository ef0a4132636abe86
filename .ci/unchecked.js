// The scripts that neither ESLint nor tsc looks at: `exclude` in tsconfig.json. Never add a script of ours to it.

import { readFileSync } from "node:fs";

/** @type {string[]} */
export const unchecked = JSON.parse(readFileSync(new URL("../tsconfig.json", import.meta.url), "utf8")).exclude;
