// Imports the project's own Vitest, which the helpers' folder can't see.
'use strict';

const { createRequire } = require('node:module');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

const folder = String(process.env.CUPEL_PACKAGE);
const manifest = path.join(folder, 'package.json');

/** @type {(target: any) => string} */
const forImport = (target) => (typeof target === 'string' ? target : forImport(target.import ?? target.default));

/** @param {string} entry A key of its exports, such as "./node". */
exports.importVitest = (entry) => import(pathToFileURL(path.join(folder, forImport(require(manifest).exports[entry]))).href);

/** Imports the module with startTests, which was a package of its own before Vitest 5. */
exports.importStarter = () =>
  require(manifest).dependencies['@vitest/runner']
    ? import(pathToFileURL(createRequire(manifest).resolve('@vitest/runner')).href)
    : exports.importVitest('./internal/browser');
