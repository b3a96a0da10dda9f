// Returns a process to the state it had before a trial, or says that it can't.
'use strict';

const { createHook } = require('node:async_hooks');
const Module = require('node:module');
const { clearImmediate, clearTimeout } = require('node:timers');
const { getHeapStatistics } = require('node:v8');
// On loading, this wraps process.chdir for good.
require('node:worker_threads');
const { HANDLES } = require('./handles.cjs');
const internals = require('./internals.cjs');
const { Properties } = require('./properties.cjs');
const { noticeSetters, sealedSettings } = require('./setters.cjs');

// Node never frees an ES module, so a process is retired when it has grown.
const MAX_GROWTH = 384 << 20;

/** @param {string} name A module's path or URL. */
const isProjectCode = (name) => !name.startsWith('node:') && !/[\\/]node_modules[\\/]/.test(name);

/** @param {string | symbol} key */
const isPublic = (key) => typeof key === 'string' && !key.startsWith('_');

/** @type {import('node:events').EventEmitter} */
const emitter = process;

const outputs = [process.stdout, process.stderr];
const outputListeners = () => outputs.flatMap((output) => output.eventNames().flatMap((name) => output.listeners(name))).length;

class ProcessState {
  #properties = new Properties();
  #env = { ...process.env };
  #cwd = process.cwd();
  #argv = [...process.argv];
  #settings = sealedSettings();
  #heap = 0;
  #spoiled = !internals.available;
  #listeners;
  #outputListeners;
  #keep;
  /** @type {Map<any, string>} */
  #resources = new Map();

  /** @param {(name: string) => boolean} [keep] Picks further modules that stay loaded. */
  constructor(keep = () => false) {
    const loaded = new Set(internals.modules().filter((name) => !isProjectCode(name)));
    this.#keep = (/** @type {string} */ name) => name.startsWith('node:') || loaded.has(name) || keep(name);
    this.#noticeLoaderHooks();

    const spoil = () => (this.#spoiled = true);
    noticeSetters(process, spoil);
    for (const object of [process, process.stdout, process.stderr]) this.#properties.watch(object, 0, isPublic);
    for (const object of [console, require.extensions]) this.#properties.watch(object);
    this.#properties.watch(globalThis, 1);
    internals.eachBuiltin((/** @type {any} */ exported) => {
      noticeSetters(exported, spoil);
      this.#properties.watch(exported, 1);
      for (const settings of [exported.inspect?.defaultOptions, exported.inspect?.styles, exported.globalAgent?.options]) this.#properties.watch(settings);
      if ('globalAgent' in exported) this.#properties.watch(exported.globalAgent, 0, (key) => /^(max|keepAlive|default)/.test(String(key)));
    });
    Module.syncBuiltinESMExports();
    this.#listeners = new Map(emitter.eventNames().map((name) => [name, emitter.rawListeners(name)]));
    this.#outputListeners = outputListeners();

    createHook({
      init: (_id, type, _trigger, resource) => {
        if (type === 'PROMISE') return;
        if (type === 'Timeout' || type === 'Immediate' || HANDLES.test(type)) this.#resources.set(resource, type);
      },
    }).enable();
  }

  /** Hooks of the module loader can't be taken back. */
  #noticeLoaderHooks() {
    /** @type {Record<string, any>} */
    const api = Module;
    for (const name of ['register', 'registerHooks'].filter((name) => api[name])) {
      const register = api[name];
      api[name] = (/** @type {unknown[]} */ ...args) => {
        this.#spoiled = true;
        return register(...args);
      };
    }
    Module.syncBuiltinESMExports();
  }

  /**
   * The listeners that a trial added to the process.
   * @param {string | symbol} name
   */
  added(name) {
    const known = this.#listeners.get(name);
    return /** @type {(() => void)[]} */ (emitter.rawListeners(name).filter((listener) => !known?.includes(listener)));
  }

  /** @returns {boolean} Whether the process is as good as new. */
  reset() {
    const properties = this.#properties.restore();
    if (properties === 'stuck' || this.#spoiled || this.#listenersDiffer() || sealedSettings() !== this.#settings) return false;
    if (properties === 'restored') Module.syncBuiltinESMExports();
    this.#resetProcess();
    for (const name of internals.modules()) {
      if (!this.#keep(name)) internals.forget(name);
    }
    const heap = getHeapStatistics().used_heap_size;
    this.#heap ||= heap;
    return this.#release() && heap < this.#heap + MAX_GROWTH;
  }

  /** Only those that were added to the process itself can be taken away again. */
  #listenersDiffer() {
    const lost = [...this.#listeners].some(([name, known]) => known.some((listener) => !emitter.rawListeners(name).includes(listener)));
    return lost || outputListeners() > this.#outputListeners;
  }

  #resetProcess() {
    for (const name of emitter.eventNames()) {
      for (const listener of this.added(name)) emitter.off(name, listener);
    }
    for (const name of Object.keys(process.env)) {
      if (!(name in this.#env)) delete process.env[name];
    }
    for (const [name, value] of Object.entries(this.#env)) {
      if (process.env[name] !== value) process.env[name] = value;
    }
    if (process.cwd() !== this.#cwd) process.chdir(this.#cwd);
    process.argv.splice(0, Infinity, ...this.#argv);
    process.exitCode = undefined;
  }

  /** Cancels the trial's timers, and tells whether it closed all that it opened. */
  #release() {
    for (const [resource, type] of this.#resources) {
      if (type === 'Timeout') clearTimeout(resource);
      else if (type === 'Immediate') clearImmediate(resource);
      else {
        // Only a handle that is open takes a reference.
        resource.ref();
        if (resource.hasRef()) return false;
      }
    }
    this.#resources.clear();
    return true;
  }
}

/** @type {ProcessState | undefined} */
let saved;

/** @type {(keep?: (name: string) => boolean) => ProcessState} Returns the state that the first call found. */
const saveState = (keep) => (saved ??= new ProcessState(keep));

module.exports = { ProcessState, saveState, isProjectCode };
