// Follows node:test from inside the test's process. Its reporters run too late
// to tell which test reached a line, and its filters can't pick one of two tests
// of the same name.
'use strict';

const { createHook } = require('node:async_hooks');

/**
 * The fields of node:test's own Test class that are used here.
 * @typedef {object} Task
 * @property {string} name
 * @property {Task | null} parent
 * @property {Task[]} subtests
 * @property {string} [reportedType]
 * @property {{ file: string, line: number }} [loc]
 * @property {(Error & { failureType?: string }) | null} error
 * @property {boolean} passed
 * @property {boolean} skipped
 * @property {boolean} isTodo
 * @property {boolean} [filtered]
 * @property {unknown} [expectFailure]
 * @property {import('node:stream').Readable} reporter
 */

/** @type {{ report: import('./report.cjs').Report, file: string, quiet: boolean, declared: boolean }} */
let current;

/** @type {WeakMap<Task, import('./report.cjs').Test>} */
const tests = new WeakMap();
/** @type {WeakSet<Task>} */
const ended = new WeakSet();

/** @param {Task} task */
const isSuite = (task) => task.reportedType === 'suite';

/** @param {Task} task */
function skip(task) {
  Object.assign(task, { skipped: true, fn() {}, expectedAssertions: undefined });
  ended.add(task);
}

/** @param {Task} task */
function declare(task) {
  const titles = [task.name];
  let above = task.parent;
  for (; above?.parent && isSuite(above); above = above.parent) titles.unshift(above.name);
  const test = current.report.declare(current.file, titles, above ? tests.get(above) : undefined);
  if (task.loc?.file === current.file) test.line = task.loc.line;
  tests.set(task, test);
  if (!test.wanted) skip(task);
}

/**
 * A subtest can't run without its parent, so the fast path knows only the parent.
 * @param {Task} task
 */
function reported(task) {
  const test = tests.get(task);
  return ended.has(task) || task.filtered || (test?.parent && current.report.request.woven) ? undefined : test;
}

/** @param {Task} task */
const hasFailed = (task) => !task.passed && !task.isTodo && !task.skipped;

/**
 * @param {Task} task
 * @returns {boolean}
 */
const isWanted = (task) => tests.get(task)?.wanted ?? (task.subtests.length === 0 || task.subtests.some(isWanted));

/**
 * Finds the error behind node:test's wrappers and echoes.
 * @param {Task} task
 * @returns {unknown}
 */
function cause(task) {
  const type = task.error?.failureType;
  const child = task.subtests.find(hasFailed);
  if (type === 'subtestsFailed' && child) return cause(child);
  if (type === 'cancelledByParent' && task.parent?.error && task.parent.error.failureType !== 'subtestsFailed') {
    return cause(task.parent);
  }
  if (type === 'testTimeoutFailure') return { name: 'TestTimeout', message: task.error?.message };
  return task.error?.cause ?? task.error;
}

/** @param {Task} task */
function end(task) {
  const test = reported(task);
  ended.add(task);
  if (test && hasFailed(task)) current.report.end(test, 'failed', cause(task));
  else if (test && (task.skipped || task.isTodo)) current.report.end(test, 'skipped');
  else if (test) current.report.pass(test, Boolean(task.expectFailure));
  else if (isSuite(task) && hasFailed(task) && !task.subtests.some(hasFailed)) current.report.fail(cause(task));
}

/** @param {Task} root */
function silence({ reporter }) {
  const { push } = Object.getPrototypeOf(reporter);
  reporter.push = (event) => event !== null || push.call(reporter, event);
}

/** @param {Record<string, (this: Task, ...args: any[]) => any>} prototype */
function patch(prototype) {
  const { createSubtest, run, runHook, addReadySubtest } = prototype;
  prototype.createSubtest = function (...args) {
    if (current.quiet && !current.declared) silence(this);
    current.declared = true;
    const task = createSubtest.apply(this, args);
    if (!isSuite(task)) declare(task);
    return task;
  };
  prototype.run = function (...args) {
    const test = reported(this);
    if (test && current.report.stopped) skip(this);
    else if (test) current.report.start(test);
    return run.apply(this, args);
  };
  // node:test would run a suite's hooks even if all its tests are left out.
  prototype.runHook = function (...args) {
    return isSuite(this) && !isWanted(this) ? Promise.resolve() : runHook.apply(this, args);
  };
  prototype.addReadySubtest = function (task) {
    end(task);
    return addReadySubtest.call(this, task);
  };
}

// The class is not exported, but each test is an asynchronous resource.
const finder = createHook({
  init(_id, type, _trigger, resource) {
    if (type !== 'Test') return;
    finder.disable();
    patch(Object.getPrototypeOf(resource));
  },
});
let patched = false;

/**
 * Reports the tests of a file that is about to be loaded.
 * @param {import('./report.cjs').Report} report
 * @param {string} file
 * @param {boolean} [quiet] Spares node:test the work of reporting.
 * @returns {(exitCode: number) => void} To call when the file has ended.
 */
exports.observe = (report, file, quiet = false) => {
  if (!patched) finder.enable();
  patched = true;
  current = { report, file, quiet, declared: false };
  report.enter(file);
  return (exitCode) => {
    // A script of plain assertions can kill a mutant, but an empty file proves nothing.
    if (!current.declared && report.request.mutating && exitCode === 0 && !report.failed) {
      report.end(report.declare(file, ['(the file as a script)']), 'passed');
    }
    report.leave(file, exitCode);
  };
};
