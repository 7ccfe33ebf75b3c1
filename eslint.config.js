import js from "@eslint/js";
import svelte from "eslint-plugin-svelte";
import globals from "globals";
import ts from "typescript-eslint";

export default ts.config(
  { ignores: ["target", "ui/dist", "src-tauri/gen", "**/node_modules", "**/.venv"] },
  js.configs.recommended,
  ts.configs.strict,
  svelte.configs.recommended,
  { files: ["**/*.mjs", "*.js"], languageOptions: { globals: globals.node } },
  {
    files: ["ui/{src,tests}/**/*.{ts,svelte}"],
    languageOptions: { globals: globals.browser, parserOptions: { parser: ts.parser } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "no-restricted-syntax": [
        "error",
        {
          selector: "SequenceExpression:not(SvelteDirective > SequenceExpression)",
          message: "Write one statement for each step.",
        },
        {
          selector:
            "VariableDeclarator[id.type=ArrayPattern][init.type=ArrayExpression], AssignmentExpression[left.type=ArrayPattern][right.type=ArrayExpression]",
          message: "Write one binding a line.",
        },
      ],
      "no-restricted-imports": ["error", { patterns: [{ group: ["@tauri-apps/*"], message: "Go through backend/." }] }],
    },
  },
  { files: ["ui/src/backend/index.ts", "ui/tests/world.ts"], rules: { "no-restricted-imports": "off" } },
);
