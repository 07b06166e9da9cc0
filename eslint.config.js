import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";
import assemblyscript from "./tools/eslint-assemblyscript.js";

export default defineConfig(
  globalIgnores(["build/", "dist/", "assembly/generated/", "host/generated/"]),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    rules: {
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_", varsIgnorePattern: "^_" }],
    },
  },
  {
    files: ["**/*.ts"],
    ignores: ["assembly/**"],
    rules: { eqeqeq: ["error", "smart"] },
  },
  {
    files: ["examples/**/*.js"],
    languageOptions: { globals: { console: false, process: false, Response: false } },
  },
  {
    files: ["assembly/**/*.ts"],
    // TypeScript has no decorators on functions and constants; AssemblyScript does.
    languageOptions: { parserOptions: { allowInvalidAST: true } },
    plugins: { assemblyscript },
    rules: {
      "assemblyscript/decorator-uses": "error",
      // Integer literals have 64 bits.
      "no-loss-of-precision": "off",
      // A native's parameter names are its Python signature, whether or not it reads them.
      // A `using` declaration is there for its release.
      "@typescript-eslint/no-unused-vars": [
        "error",
        { args: "none", varsIgnorePattern: "^_", ignoreUsingDeclarations: true },
      ],
      // The build demands a first value for each variable that is declared before a `wait`.
      "no-useless-assignment": "off",
      // Namespaces are how AssemblyScript groups imports and constants.
      "@typescript-eslint/no-namespace": "off",
    },
  },
);
