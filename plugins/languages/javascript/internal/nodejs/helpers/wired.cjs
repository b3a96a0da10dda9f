// Loads the switch for a command that has no helper, past the project's module hooks. An
// old one, such as esm, can't parse the helpers. It does parse this file, so keep it plain.
'use strict';

const { readFileSync } = process.getBuiltinModule('node:fs');
const { join } = process.getBuiltinModule('node:path');
const { compileFunction } = process.getBuiltinModule('node:vm');

/** @type {Map<string, { exports: object }>} */
const loaded = new Map();

/** @param {string} name */
function load(name) {
  if (name.startsWith('node:')) return process.getBuiltinModule(name);
  const filename = join(__dirname, name);
  let own = loaded.get(filename);
  if (!own) {
    loaded.set(filename, (own = { exports: {} }));
    const run = compileFunction(readFileSync(filename, 'utf8'), ['require', 'module', 'exports', '__dirname'], { filename });
    run(load, own, own.exports, __dirname);
  }
  return own.exports;
}

module.exports = load('./runtime.cjs');
