import js from "@eslint/js";
import globals from "globals";
import { unchecked } from "./.ci/unchecked.js";

export default [
  { ignores: unchecked },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["kb/**", "tests/**", "benchmarks/**"], languageOptions: { globals: globals.browser } },
  { files: [".ci/**", "*.js"], languageOptions: { globals: globals.node } },
];
