// Spares a server the work of finding and compiling a CommonJS module that it has
// loaded before. Each trial still evaluates the module anew.
'use strict';

const Module = require('node:module');
const { compileFunction } = require('node:vm');

const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];
const BODY = Symbol.for('cupel.body');
// Node compiles this in place of the module, and so still makes its `require`.
const STUB = 'const s = Symbol.for("cupel.body"), body = module[s]; delete module[s]; return body.apply(this, arguments);';
// Only Node's own compiler can link an import, or tell an ES module from the rest.
const NEEDS_NODE = /\bimport\s*[(.{*'"]|^\s*(import|export)\s/m;
const INSTALLED = /[\\/]node_modules[\\/]/;

/** @type {any} */
const loader = Module;

function keepCompiled() {
  /** @type {Map<string, { text: string, body?: Function | null }>} */
  const known = new Map();
  const { _compile: compile } = loader.prototype;
  const { wrap, wrapper: [start] } = loader;

  /** @type {(text: string, filename: string) => Function | null} */
  const bodyOf = (text, filename) => {
    try {
      return NEEDS_NODE.test(text) ? null : compileFunction(text, PARAMETERS, { filename });
    } catch {
      return null;
    }
  };

  /** @type {(this: any, text: string, filename: string, format?: string) => unknown} */
  loader.prototype._compile = function (text, filename, format) {
    const seen = known.get(filename);
    // Tools such as rewire change what stands around a module.
    const plain = (format ?? 'commonjs') === 'commonjs' && loader.wrap === wrap && loader.wrapper[0] === start;
    if (seen?.text !== text) known.set(filename, { text });
    else if (plain && seen.body === undefined) seen.body = bodyOf(text, filename);
    if (!plain || seen?.text !== text || !seen.body) return compile.call(this, text, filename, format);
    this[BODY] = seen.body;
    return compile.call(this, STUB, filename, format);
  };
}

/** What one installed package requires of another stays where it is. */
function keepResolved() {
  /** @type {Map<string, string>} */
  const known = new Map();
  const { _resolveFilename: resolve } = loader;
  /** @type {(request: string, parent?: { filename?: string }, isMain?: boolean, options?: object) => string} */
  loader._resolveFilename = function (request, parent, isMain, options) {
    const key = !options && INSTALLED.test(parent?.filename ?? '') && `${parent?.filename}\0${request}`;
    const found = (key && known.get(key)) || resolve.call(this, request, parent, isMain, options);
    if (key && INSTALLED.test(found)) known.set(key, found);
    return found;
  };
}

exports.reuseCompiled = () => {
  // A preload that has hooked into the loader may rewrite or redirect any module.
  if (/\bwrapSafe\(/.test(String(loader.prototype._compile))) keepCompiled();
  if (/\btrySelf\(/.test(String(loader._resolveFilename))) keepResolved();
};
