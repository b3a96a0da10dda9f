// All that the helpers use of Node's module loaders, which have no public way to
// forget a module. Where these are not as expected, each trial gets a new process.
'use strict';

const Module = require('node:module');

function open() {
  try {
    /** @type {(id: string) => any} */
    const internal = require;
    const BuiltinModule = internal('internal/modules/helpers').loadBuiltinModule('fs', 'fs').constructor;
    /** @type {Map<string, unknown>} */
    const loaded = internal('internal/modules/esm/loader').getOrInitializeCascadedLoader().loadCache;
    return BuiltinModule.map.has('test') && loaded.size >= 0 ? { BuiltinModule, loaded } : undefined;
  } catch {
    return undefined;
  }
}

const node = open();
// Child processes of the tests inherit these flags.
process.execArgv = process.execArgv.filter((flag) => flag !== '--expose-internals');

exports.available = node !== undefined;

/** The paths and URLs of all modules that are loaded. */
exports.modules = () => [...Object.keys(require.cache), ...(node?.loaded.keys() ?? [])];

/**
 * Makes the next import of a path or URL evaluate it again.
 * @param {string} name
 */
exports.forget = (name) => {
  delete require.cache[name];
  if (node) Map.prototype.delete.call(node.loaded, name);
};

/**
 * Node has a private shortcut from a request to its file. Once the file is forgotten, that makes
 * a module which an `import` has only announced look like one in a cycle, with empty exports.
 * @returns {() => void} Clears the shortcuts to forgotten files.
 */
exports.followShortcuts = () => {
  /** @type {any} */
  const loader = Module;
  /** @type {[request: string, folder: string, file: string][]} */
  const shortcuts = [];
  const { _resolveFilename: resolve, _load: load } = loader;
  loader._resolveFilename = function (/** @type {any[]} */ ...args) {
    const file = resolve.apply(this, args);
    if (args[1] && !Module.isBuiltin(file)) shortcuts.push([args[0], args[1].path, file]);
    return file;
  };
  const refusal = new Error('nothing is to be loaded');
  const refuse = () => {
    throw refusal;
  };
  return () => {
    const own = loader._resolveFilename;
    loader._resolveFilename = refuse;
    for (const [request, path, file] of shortcuts.splice(0)) {
      try {
        if (!require.cache[file]) load(request, { path });
      } catch {
        // Node has dropped the shortcut before it asked where the file is.
      }
    }
    loader._resolveFilename = own;
  };
};

/**
 * Forgets one of Node's own modules.
 * @param {string} id
 */
exports.forgetBuiltin = (id) => {
  Object.assign(node?.BuiltinModule.map.get(id), { loaded: false, exports: {}, module: undefined, exportKeys: undefined });
  exports.forget(`node:${id}`);
};

/**
 * Shows the exports of each of Node's public modules before any test gets them.
 * @param {(exports: object) => void} visit
 */
exports.eachBuiltin = (visit) => {
  if (!node) return;
  const { map, prototype } = node.BuiltinModule;
  const isPublic = (/** @type {string} */ id) => Module.builtinModules.includes(id) && !id.startsWith('internal/');
  for (const builtin of map.values()) {
    if (builtin.exportKeys && isPublic(builtin.id)) visit(builtin.exports);
  }
  const compile = prototype.compileForPublicLoader;
  prototype.compileForPublicLoader = function () {
    const first = !this.exportKeys;
    const exported = compile.call(this);
    if (first && isPublic(this.id)) visit(exported);
    return exported;
  };
};
