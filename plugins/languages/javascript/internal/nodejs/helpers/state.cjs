// Returns a process to the state it had before a trial, or says that it can't.
'use strict';

const { createHook } = require('node:async_hooks');
const { subscribe } = require('node:diagnostics_channel');
const Module = require('node:module');
const { clearImmediate, clearTimeout } = require('node:timers');
const { getHeapStatistics } = require('node:v8');
// On loading, this wraps process.chdir for good.
require('node:worker_threads');
const { reuseCompiled } = require('./compiled.cjs');
const { HANDLES, isOpen } = require('./handles.cjs');
const internals = require('./internals.cjs');
const { closeLeftovers } = require('./leftovers.cjs');
const { Properties } = require('./properties.cjs');
const { callers } = require('./reading.cjs');
const { emit } = require('./request.cjs');
const { noticeSetters, sealedSettings } = require('./setters.cjs');
const { Stalls } = require('./stall.cjs');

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
  #spoiled = false;
  #listeners;
  #outputListeners;
  #keep;
  #clearShortcuts;
  /** @type {Map<any, string>} */
  #resources = new Map();
  /** @type {import('node:worker_threads').Worker[]} */
  #threads = [];

  /** @param {(name: string) => boolean} [keep] Picks further modules that stay loaded. */
  constructor(keep = () => false) {
    const loaded = new Set(internals.modules().filter((name) => !isProjectCode(name)));
    this.#keep = (/** @type {string} */ name) => name.startsWith('node:') || loaded.has(name) || keep(name);
    this.#noticeLoaderHooks();
    this.#noticeThreads();
    reuseCompiled();
    this.#clearShortcuts = internals.followShortcuts();
    const stalls = new Stalls(this.#resources);
    // On its first use this calls its own setter, as every import of node:process would make it.
    void process.allowedNodeEnvironmentFlags;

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
        // An HTTP agent announces a socket again when it reuses one, with an object that is no handle.
        if (type === 'Timeout' || type === 'Immediate' || (HANDLES.test(type) && 'hasRef' in resource)) this.#resources.set(resource, type);
        if (type === 'Timeout') stalls.notice(resource);
      },
    }).enable();
  }

  /** A thread is the trial's own unless a module that stays loaded, such as a compiler, has started it. */
  #noticeThreads() {
    subscribe('worker_threads', (/** @type {any} */ { worker }) => {
      const starter = callers().find((name) => !name.startsWith('node:') && !name.startsWith(__dirname));
      if (starter && !(this.#keep(starter) && internals.modules().includes(starter))) this.#threads.push(worker);
    });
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

  /** @returns {Promise<boolean>} Whether the process is as good as new. */
  async reset() {
    this.#resetProcess();
    const obstacle = await closeLeftovers(this.#resources, this.#threads)
      .then(() => this.#restore())
      .catch((error) => `putting the process back fails with ${error}`);
    if (obstacle) emit({ event: 'spent', name: obstacle });
    return !obstacle;
  }

  /** @returns {string | undefined} What can't be undone, in words for the user. */
  #restore() {
    const properties = this.#properties.restore();
    if (!internals.available) return 'this version of Node cannot forget a module';
    if (properties === 'stuck') return 'the tests freeze a global or a built-in';
    if (this.#spoiled || sealedSettings() !== this.#settings) return 'the tests change a setting of the process, or hook into the module loader';
    if (this.#listenersDiffer()) return 'the tests change the listeners of the process or of its output';
    if (properties === 'restored') Module.syncBuiltinESMExports();
    this.#resetProcess();
    for (const name of internals.modules()) {
      if (!this.#keep(name)) internals.forget(name);
    }
    this.#clearShortcuts();
    if (!this.#release()) return 'the tests leave a child process, a socket or a watcher open';
    const heap = getHeapStatistics().used_heap_size;
    this.#heap ||= heap;
    return heap < this.#heap + MAX_GROWTH ? undefined : 'the tests keep much memory';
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

  /** Cancels the trial's timers, and tells whether all that it opened is closed. */
  #release() {
    for (const [resource, type] of this.#resources) {
      if (type === 'Timeout') clearTimeout(resource);
      else if (type === 'Immediate') clearImmediate(resource);
      else if (isOpen(resource)) return false;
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
