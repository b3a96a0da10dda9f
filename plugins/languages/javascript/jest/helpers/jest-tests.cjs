// Jest's testRunner: jest-circus, narrowed to the tests of a request, and reported.
'use strict';

const { locate } = require('./report.cjs');
const runtime = require('./runtime.cjs');

/** @type {import('./report.cjs').Report} */
let report;
let circus = '';

/**
 * Circus keeps an error in a pair, but of one from node:assert only the text.
 * @param {any} error
 */
function original(error) {
  if (Array.isArray(error)) return error.find(Boolean);
  return error?.stack ? error : { name: 'AssertionError', message: error?.message, stack: error?.message };
}

/**
 * @param {string} file
 * @param {any} global The sandbox's.
 * @returns {(event: any, state: any) => void}
 */
function follow(file, global) {
  /** @type {Map<object, import('./report.cjs').Test>} */
  const tests = new Map();

  /** @type {(block: any, titles: string[]) => void} */
  const declare = (block, titles) => {
    for (const task of block.children) {
      if (task.children) {
        declare(task, [...titles, task.name]);
        continue;
      }
      const test = report.declare(file, [...titles, task.name]);
      if (report.locates) Object.assign(test, locate(task.asyncError?.stack, file));
      if (test.wanted) tests.set(task, test);
      else task.mode = 'skip';
    }
  };

  const retries = Symbol.for('RETRY_TIMES');
  return ({ name, test: task }, state) => {
    if (name === 'run_start') {
      if (report.picked) global[retries] = 0;
      declare(state.rootDescribeBlock, []);
    }
    const test = tests.get(task);
    if (!test) return;

    if (name === 'test_start' && report.stopped) {
      task.mode = 'skip';
      tests.delete(task);
    } else if (name === 'test_start') report.start(test);
    else if (name === 'test_skip' || name === 'test_todo') report.end(test, 'skipped');
    else if (name !== 'test_done') return;
    else if (task.errors.length === 0) report.pass(test, task.failing);
    else if (task.invocations <= Number(global[retries])) report.end(test, 'skipped');
    else report.end(test, 'failed', original(task.errors[0]));
  };
}

/** @type {(globalConfig: object, config: object, environment: any, jest: object, file: string, send: unknown) => unknown} */
function framework(globalConfig, config, environment, jest, file, send) {
  runtime.install(environment.global);
  report.watchReading(environment.global);
  const own = environment.handleTestEvent?.bind(environment);
  const ours = follow(file, environment.global);
  environment.handleTestEvent = (/** @type {object} */ event, /** @type {object} */ state) => {
    ours(event, state);
    return own?.(event, state);
  };
  const run = require(circus);
  return (run.default ?? run)(globalConfig, config, environment, jest, file, send);
}

/** @type {(next: import('./report.cjs').Report, testRunner: string) => void} */
framework.next = (next, testRunner) => {
  if (!testRunner.includes('jest-circus')) throw new Error(`cupel needs Jest's testRunner to be jest-circus, not ${testRunner}`);
  report = next;
  circus = testRunner;
};

module.exports = framework;
