import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "build-*/"] },
  js.configs.recommended,
  { files: ["web/page/**"], languageOptions: { globals: globals.browser } },
  { files: ["web/imports.js"], languageOptions: { globals: { addToLibrary: "readonly" } } },
  // These run in Node.js, and hand some functions to the browser.
  { files: ["tests/**", "benchmarks/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
