'use strict';

const js = require('@eslint/js');
const globals = require('globals');
const typescript = require('typescript-eslint');

module.exports = [
  { ignores: ['**/.cupel/', '**/.venv/', '**/vendor/'] },
  js.configs.recommended,
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ['**/*.{ts,cts,mts,tsx}'] })),
  { languageOptions: { globals: globals.node } },
  // These run in a page, or drive one.
  { files: ['plugins/internal/render/mutantview/**', 'plugins/internal/testkit/browser/**', 'plugins/reports/dashboard/**'], languageOptions: { globals: globals.browser } },
];
