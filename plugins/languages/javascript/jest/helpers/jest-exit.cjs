// cupel always forces Jest to exit. Where the project's own command would wait
// for a timer, server or child that a test left, or keep the exit code that a
// global teardown set, this does so in its place.
'use strict';

const { createHook } = require('node:async_hooks');
const { setTimeout } = require('node:timers/promises');
const { HANDLES } = require('./handles.cjs');

/** @type {string[]} */
const args = JSON.parse(process.env.CUPEL_JEST_ARGS ?? 'null') ?? [];
delete process.env.CUPEL_JEST_ARGS;

/** @param {RegExp} flag */
function valueOf(flag) {
  const at = args.findIndex((arg) => flag.test(arg.split('=')[0]));
  return at < 0 ? undefined : args[at].split(/=(.*)/)[1] ?? args[at + 1] ?? '';
}

/**
 * Tells how the project's own command would end. Jest ends its workers by force,
 * so only a run without any is sure to wait.
 * @param {any} jestConfig The package.
 * @param {number} files
 */
exports.ownEnding = async (jestConfig, files) => {
  const read = await jestConfig.readInitialOptions?.(valueOf(/^(-c|--config)$/)).catch(() => undefined);
  if (!read || read.config.forceExit || valueOf(/^--(forceExit|force-exit)$/) !== undefined) return undefined;
  // A global teardown may close what the tests opened.
  if (read.config.globalTeardown || valueOf(/^--globalTeardown$/) !== undefined) return 'teardown';
  const workers = valueOf(/^(-w|--maxWorkers|--max-workers)$/) ?? read.config.maxWorkers;
  return files === 1 || String(workers) === '1' || valueOf(/^(-i|--runInBand|--detectOpenHandles)$/) !== undefined ? 'waits' : undefined;
};

/** Keeps an exit code that is set from now on. */
exports.keepExitCode = () => {
  const exit = process.exit.bind(process);
  process.exitCode = undefined;
  process.exit = (code) => exit(code || process.exitCode);
};

exports.Leftovers = class {
  /** @type {Set<any>} */
  #resources = new Set();

  constructor() {
    createHook({
      init: (_id, type, _trigger, resource) => {
        if (type === 'Timeout' || HANDLES.test(type)) this.#resources.add(resource);
      },
    }).enable();
  }

  forget() {
    this.#resources.clear();
  }

  /**
   * Waits until nothing that was made since then keeps the process alive.
   * @param {import('./report.cjs').Report} report
   */
  async end(report) {
    /** @param {unknown} error */
    const uncaught = (error) => report.uncaught(error);
    process.on('uncaughtExceptionMonitor', uncaught);
    while ([...this.#resources].some((resource) => !resource._destroyed && resource.hasRef?.())) await setTimeout(5);
    process.off('uncaughtExceptionMonitor', uncaught);
  }
};
