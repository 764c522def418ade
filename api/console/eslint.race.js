// For the race's driver in e2e/race, which borrows the console's tools. Its peers/ are left as they are.
import js from "@eslint/js";

const provided = ["Buffer", "clearTimeout", "console", "performance", "process", "setTimeout"];

export default [
  js.configs.recommended,
  { languageOptions: { globals: Object.fromEntries(provided.map((name) => [name, "readonly"])) } },
];
