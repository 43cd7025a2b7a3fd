import js from "@eslint/js";
import globals from "globals";

export default [
  // These have no JSDoc types either. Every other file starts with @ts-check.
  { ignores: ["host/internal/server/page/{api,compare,main,sheetview,textview}.js", "host/internal/format/report/views/{dom,words}.js"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-eval": "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
];
