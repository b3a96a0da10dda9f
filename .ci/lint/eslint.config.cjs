'use strict';

const js = require('@eslint/js');
const globals = require('globals');
const typescript = require('typescript-eslint');

module.exports = [
  { ignores: ['**/.cupel/', '**/.venv/', '**/vendor/'] },
  js.configs.recommended,
  ...typescript.configs.recommended.map((config) => ({ ...config, files: ['**/*.{ts,cts,mts,tsx}'] })),
  { languageOptions: { globals: globals.node } },
  // These run in the report's page, or drive it.
  { files: ['plugins/internal/render/mutantview/**'], languageOptions: { globals: globals.browser } },
];
