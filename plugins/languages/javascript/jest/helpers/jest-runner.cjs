// Jest's --runner. It hands the files to Jest's own runner one at a time: once,
// or for trial after trial. Each gets a new sandbox from the same transform cache.
'use strict';

const { createRequire } = require('node:module');
const path = require('node:path');
const { serve, serving } = require('./channel.cjs');
const { Leftovers, keepExitCode, ownEnding } = require('./jest-exit.cjs');
const framework = require('./jest-tests.cjs');
const { Report } = require('./report.cjs');

// Strict package managers show each package only its own dependencies.
const cliPath = createRequire(path.join(String(process.env.CUPEL_PACKAGE), 'package.json')).resolve('jest-cli');
const runnerPath = ['jest-config', 'jest-runner'].reduce((from, name) => createRequire(from).resolve(name), cliPath);
const JestRunner = require(runnerPath).default;
const jestConfig = createRequire(cliPath)('jest-config');

/** @typedef {{ path: string, context: { config: any } }} TestFile */

/**
 * Woven code is not well typed. Mutants are checked apart from it.
 * @param {any} config
 */
function switchOffTypeErrors(config) {
  for (const [, transformer] of config.transform) {
    if (!/[\\/]ts-jest[\\/]/.test(transformer)) continue;
    const { ConfigSet } = createRequire(transformer)('ts-jest');
    ConfigSet.prototype.shouldReportDiagnostics = () => false;
  }
}

module.exports = class {
  supportsEventEmitters = true;
  // Jest 27's name for it.
  __PRIVATE_UNSTABLE_API_supportsEventEmitters__ = true;
  isSerial = true;
  /** @type {Map<object, object>} */
  #configs = new Map();
  #report = new Report();
  #runner;
  /** @type {InstanceType<typeof Leftovers> | undefined} */
  #leftovers;

  /**
   * @param {object} globalConfig
   * @param {object} context
   */
  constructor(globalConfig, context) {
    const shuffle = this.#report.picked ? { randomize: false } : {};
    this.#runner = new JestRunner({ ...globalConfig, ...shuffle }, context);
    this.#runner.on('test-file-failure', (/** @type {any[]} */ [, error]) => this.#report.fail(error));
    this.#runner.on('test-file-success', (/** @type {any[]} */ [, result]) => {
      if (result.testExecError) this.#report.fail(result.testExecError);
      else if (result.numFailingTests > 0 && !this.#report.failed) this.#report.fail(result.failureMessage);
      else if (result.testResults.length === 0) this.#report.fail('The file has no tests.');
    });
  }

  /** @type {(event: string, listener: unknown) => () => void} */
  on(event, listener) {
    return serving ? () => {} : this.#runner.on(event, listener);
  }

  /** @type {(files: TestFile[], watcher: unknown) => Promise<void>} */
  async runTests(files, watcher) {
    // Jest's own order depends on how long the files took last time.
    files = files.toSorted((a, b) => Number(a.path > b.path) - Number(a.path < b.path));
    const ending = this.#report.request.mutating && (await ownEnding(jestConfig, files.length));
    if (ending === 'waits') this.#leftovers = new Leftovers();
    if (!serving) {
      await this.#run(files, watcher);
      return ending === 'teardown' ? keepExitCode() : undefined;
    }

    const { saveState } = require('./state.cjs');
    return serve(async () => {
      this.#report = new Report();
      const state = saveState(() => true);
      await this.#run(files, watcher);
      return state.reset();
    });
  }

  /** @type {(files: TestFile[], watcher: unknown) => Promise<void>} */
  async #run(files, watcher) {
    const report = this.#report;
    for (const file of files) {
      if (report.stopped || !report.wantsFile(file.path)) continue;
      const { config } = file.context;
      if (!this.#configs.has(config)) {
        if (report.request.woven) switchOffTypeErrors(config);
        this.#configs.set(config, { ...config, testRunner: require.resolve('./jest-tests.cjs') });
      }
      framework.next(report, config.testRunner);
      report.enter(file.path);
      this.#leftovers?.forget();
      const context = { ...file.context, config: this.#configs.get(config) };
      // Jest 27 has three callbacks before the options.
      const callbacks = Array(this.#runner.runTests.length - 3).fill(undefined);
      await this.#runner.runTests([{ ...file, context }], watcher, ...callbacks, { serial: true });
      // Some of a file's tests may leave open what the others would close.
      if (!report.failed && !report.request.tests) await this.#leftovers?.end(report);
      report.leave(file.path, this.#leftovers ? Number(process.exitCode ?? 0) : 0);
    }
  }
};
