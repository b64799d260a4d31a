import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    files: ["src/cli/class/pages/*.js", "src/cli/runnable/page/**/*.js", "book/theme/js/*.js"],
    rules: {
      // tsc finds undefined names. It knows the browser's, and sees the scope that the book's scripts share.
      "no-undef": "off",
      eqeqeq: "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  {
    files: ["book/theme/js/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { strict: ["error", "global"] },
  },
];
