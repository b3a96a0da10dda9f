// Narrows one instance of Mocha to the tests of a request, and reports them.
'use strict';

const { readFileSync } = require('node:fs');
const path = require('node:path');
const { locate } = require('./report.cjs');

/** @typedef {import('./report.cjs').Report} Report */
/** @typedef {import('./report.cjs').Test} Test */

/**
 * Whether a file may matter to the tests of other files: it has root hooks, or no tests.
 * @param {string} file
 */
function isShared(file) {
  const text = readFileSync(file, 'utf8');
  return /^(before|after|setup|teardown|suiteSetup|suiteTeardown)(Each)?\b/m.test(text) || !/\b(describe|suite|it|test)\s*[.(]/.test(text);
}

/**
 * @param {Report} report
 * @param {string[]} found
 */
function choose(report, found) {
  const named = report.request.files?.map((file) => path.join(report.request.root, file)) ?? [];
  const files = new Set([...found.map((file) => path.resolve(file)), ...named]);
  return [...files].filter((file) => report.wantsFile(file) || (!report.unsafe.has(report.relative(file)) && isShared(file)));
}

/** @type {WeakMap<object, string | undefined>} */
const stacks = new WeakMap();

/**
 * Mocha does not keep the place where a test was declared.
 * @param {any} suite
 */
function noteDeclarations(suite) {
  suite.on('suite', noteDeclarations);
  suite.on('test', (/** @type {object} */ test) => stacks.set(test, new Error().stack));
}

/**
 * @param {Report} report
 * @param {any} runner
 */
function follow(report, runner) {
  /** @type {Map<object, Test>} */
  const tests = new Map();
  /** @param {any} task */
  const declared = (task) => {
    const original = task.retriedTest?.() ?? task;
    let test = tests.get(original);
    if (!test) {
      const file = task.file ?? report.request.root;
      test = Object.assign(report.declare(file, task.titlePath()), locate(stacks.get(task), file));
      test.wanted &&= report.request.files?.includes(test.file) ?? true;
      tests.set(original, test);
    }
    return test;
  };
  /** @param {any} suite */
  const prune = (suite) => {
    suite.tests = suite.tests.filter((/** @type {object} */ task) => declared(task).wanted);
    suite.suites.forEach(prune);
  };

  // A test stays open until its afterEach hooks have run.
  /** @type {{ test: Test, status: 'passed' | 'failed' | 'skipped', error?: unknown } | undefined} */
  let open;
  const close = () => {
    if (open) report.end(open.test, open.status, open.error);
    open = undefined;
    if (report.stopped) runner.abort();
  };
  /** @param {object} task */
  const begin = (task) => {
    const test = declared(task);
    if (open?.test === test) return open;
    close();
    report.start(test);
    return (open = { test, status: 'passed' });
  };
  const isAroundEach = (/** @type {any} */ hook) => /^"(before|after) each"/.test(hook.title);

  runner.on('start', () => prune(runner.suite));
  runner.on('test', begin);
  runner.on('pending', (/** @type {object} */ task) => (begin(task).status = 'skipped'));
  runner.on('hook', (/** @type {object} */ hook) => isAroundEach(hook) || close());
  runner.on('fail', (/** @type {any} */ task, /** @type {unknown} */ error) => {
    if (!open || !(task.type === 'hook' ? isAroundEach(task) : declared(task) === open.test)) report.fail(error);
    else if (open.status !== 'failed') Object.assign(open, { status: 'failed', error });
    if (report.request.failFast) runner.abort();
  });
  for (const event of ['suite', 'suite end', 'end']) runner.on(event, close);
}

/**
 * @param {Report} report
 * @param {any} mocha
 * @param {(failures: number) => void} [done] Takes the place of Mocha's own way to end.
 */
exports.observe = (report, mocha, done) => {
  const { loadFilesAsync, run } = mocha;
  if (report.locates) noteDeclarations(mocha.suite);
  mocha.loadFilesAsync = () => {
    mocha.files = choose(report, mocha.files);
    return loadFilesAsync.call(mocha);
  };
  mocha.run = (/** @type {unknown} */ exit) => {
    const runner = run.call(mocha, done ?? exit);
    follow(report, runner);
    return runner;
  };
};
