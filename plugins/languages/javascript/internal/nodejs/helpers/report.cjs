// Names tests, decides which of them a job wants, and reports how they end.
'use strict';

const { existsSync, writeFileSync } = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { inspect } = require('node:util');
const { emit, read } = require('./job.cjs');
const reading = require('./reading.cjs');
const runtime = require('./runtime.cjs');

const now = process.hrtime.bigint;

// Tells the other processes of a run that stops at its first failure.
const failedMarker = path.join(__dirname, 'failed');

/**
 * @typedef {object} Test
 * @property {string} id
 * @property {string} name
 * @property {string} file
 * @property {string} [parent] The ID of the test that this is a subtest of.
 * @property {number} [line]
 * @property {number} [column]
 * @property {boolean} wanted
 * @property {boolean} [whole] Whether its subtests are wanted too.
 * @property {bigint} [started]
 */

/** @param {any} error */
function describe(error) {
  if (typeof error?.message !== 'string') {
    return { message: typeof error === 'string' ? error : inspect(error) };
  }
  const text = (/** @type {unknown} */ value) => (typeof value === 'string' ? value : undefined);
  return {
    name: error.matcherResult ? 'AssertionError' : text(error.name),
    code: text(error.code),
    message: error.message,
    stack: text(error.stack),
    // What assert.throws caught in place of the error that it expected.
    caught: /^(throws|rejects|doesNot)/.test(error.operator) ? text(error.actual?.stack) : undefined,
  };
}

class Report {
  constructor() {
    this.job = read();
    this.tests = this.job.tests && new Set(this.job.tests);
    this.skip = new Set(this.job.skip);
    this.unsafe = new Set(this.job.unsafe);
    /** @type {Set<string>} */
    this.ids = new Set();
    this.failed = false;
    runtime.begin(this.job);
    runtime.install(globalThis);
  }

  /** @param {string} file */
  relative(file) {
    return path.relative(this.job.root, file).replaceAll(path.sep, '/');
  }

  /** Whether cupel picked the tests to judge each one, which retries and shuffling would blur. */
  get picked() {
    return !this.job.mutating && Boolean(this.job.files ?? this.job.tests);
  }

  /** Whether to find the line of each test, which takes too long for every trial. */
  get locates() {
    return !this.job.woven || this.job.reading;
  }

  /** Whether the rest of the tests can be left out. */
  get stopped() {
    return runtime.endless() || (this.job.failFast && this.failed);
  }

  /** @param {string} file */
  wantsFile(file) {
    if (this.job.failFast && existsSync(failedMarker)) return false;
    const name = this.relative(file);
    return !this.unsafe.has(name) && (this.job.files?.includes(name) ?? true);
  }

  /** @param {typeof globalThis} [global] That of the realm in which the tests run. */
  watchReading(global = globalThis) {
    if (this.job.reading) reading.watch(this.job.root, global);
  }

  /** @param {string} file */
  enter(file) {
    runtime.flush();
    this.ids.clear();
    this.watchReading();
    emit({ event: 'enter', file: this.relative(file) });
  }

  /** @param {string} file */
  leave(file, exitCode = 0) {
    runtime.flush();
    if (exitCode !== 0) this.markFailed();
    emit({ event: 'leave', file: this.relative(file), exitCode });
  }

  /**
   * Gives a test its ID. Call it for every test of a file, in the order declared.
   * @param {string} path The test's file.
   * @param {string[]} titles Those of its suites, then its own.
   * @param {Test} [parent]
   * @returns {Test}
   */
  declare(path, titles, parent) {
    const file = this.relative(path);
    const title = titles.join(' > ').toWellFormed();
    const base = `${parent?.id ?? this.job.prefix + file} > ${title}`;
    let id = base;
    for (let twin = 2; this.ids.has(id); twin++) id = `${base} #${twin}`;
    this.ids.add(id);

    const name = parent ? `${parent.name} > ${title}` : title;
    const whole = !this.tests || this.tests.has(id) || parent?.whole;
    const chosen = whole || this.job.tests?.some((other) => other.startsWith(`${id} > `));
    const barred = this.skip.has(id) || [id, name, file, ...titles].some((key) => this.unsafe.has(key));
    return { id, name, file, parent: parent?.id, whole, wanted: Boolean(chosen) && !barred };
  }

  /** @param {Test} test */
  start(test) {
    runtime.flush();
    const { id, name, file, parent, line, column } = test;
    emit({ event: 'start', id, name, file, parent, line, column });
    test.started = now();
  }

  /**
   * @param {Test} test
   * @param {'passed' | 'failed' | 'skipped'} status
   * @param {unknown} [error]
   */
  end(test, status, error) {
    if (test.started === undefined) this.start(test);
    const duration = Number(now() - (test.started ?? 0n));
    runtime.flush();
    if (status === 'failed') this.markFailed();
    emit({ event: 'end', id: test.id, status, duration, error: status === 'failed' ? describe(error) : undefined });
  }

  /**
   * A test that is expected to fail proves nothing, but it can notice a mutant.
   * @param {Test} test
   * @param {boolean} [expectedToFail]
   */
  pass(test, expectedToFail) {
    this.end(test, expectedToFail && !this.job.mutating ? 'skipped' : 'passed');
  }

  /**
   * Reports a failure that belongs to no test.
   * @param {unknown} error
   */
  fail(error) {
    this.markFailed();
    emit({ event: 'failure', error: describe(error) });
  }

  /**
   * Notes an error that explains the failure, should the process end in one.
   * @param {unknown} error
   */
  suspect(error) {
    emit({ event: 'suspect', error: describe(error) });
  }

  markFailed() {
    if (this.job.failFast && !this.failed) writeFileSync(failedMarker, '');
    this.failed = true;
  }
}

/**
 * Finds where a stack trace enters a file.
 * @param {string | undefined} stack
 * @param {string} file
 */
function locate(stack, file) {
  for (const name of [file, pathToFileURL(file).href]) {
    const place = stack?.split(`${name}:`)[1]?.match(/^(\d+):(\d+)/);
    if (place) return { line: Number(place[1]), column: Number(place[2]) };
  }
  return {};
}

module.exports = { Report, locate };
