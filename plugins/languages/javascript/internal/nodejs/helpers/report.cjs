// Names tests, decides which of them a request wants, and reports how they end.
'use strict';

const { existsSync, writeFileSync } = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { inspect } = require('node:util');
const { emit, read } = require('./request.cjs');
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
 * @property {boolean} wanted
 * @property {boolean} [whole] Whether its subtests are wanted too.
 * @property {bigint} [started]
 */

const text = (/** @type {unknown} */ value) => (typeof value === 'string' ? value : undefined);

/**
 * Returns what an assertion caught in place of the error that it expected. Vitest has printed it by now.
 * @param {any} error
 */
function caughtBy(error) {
  if (/^(throws|rejects|doesNot)/.test(error.operator)) return text(error.actual?.stack);
  return error.message.startsWith('expected error to ') ? (text(error.actual?.stack) ?? text(error.actual)) : undefined;
}

/** @param {any} error */
function describe(error) {
  if (typeof error?.message !== 'string') {
    return { message: typeof error === 'string' ? error : inspect(error) };
  }
  return {
    name: error.matcherResult ? 'AssertionError' : text(error.name),
    code: text(error.code),
    message: error.message,
    stack: text(error.stack),
    caught: caughtBy(error),
  };
}

class Report {
  constructor() {
    this.request = read();
    this.tests = this.request.tests && new Set(this.request.tests);
    this.skip = new Set(this.request.skip);
    this.unsafe = new Set(this.request.unsafe);
    /** @type {Set<string>} */
    this.ids = new Set();
    this.failed = false;
    runtime.begin(this.request);
    runtime.install(globalThis);
  }

  /** @param {string} file */
  relative(file) {
    return path.relative(this.request.root, file).replaceAll(path.sep, '/');
  }

  /** Whether cupel picked the tests to judge each one, which retries and shuffling would blur. */
  get picked() {
    return !this.request.mutating && Boolean(this.request.files ?? this.request.tests);
  }

  /** Whether to find the line of each test, which takes too long for every trial. */
  get locates() {
    return !this.request.woven || this.request.reading;
  }

  /** Whether the rest of the tests can be left out. */
  get stopped() {
    return runtime.endless() || (this.request.failFast && this.failed);
  }

  /** @param {string} file */
  wantsFile(file) {
    if (this.request.failFast && existsSync(failedMarker)) return false;
    const name = this.relative(file);
    return !this.unsafe.has(name) && (this.request.files?.includes(name) ?? true);
  }

  /** @param {typeof globalThis} [global] That of the realm in which the tests run. */
  watchReading(global = globalThis) {
    if (this.request.reading) reading.watch(this.request.root, global);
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
    const base = `${parent?.id ?? this.request.prefix + file} > ${title}`;
    let id = base;
    for (let twin = 2; this.ids.has(id); twin++) id = `${base} #${twin}`;
    this.ids.add(id);

    const name = parent ? `${parent.name} > ${title}` : title;
    const whole = !this.tests || this.tests.has(id) || parent?.whole;
    const chosen = whole || this.request.tests?.some((other) => other.startsWith(`${id} > `));
    const barred = this.skip.has(id) || [id, name, file, ...titles].some((key) => this.unsafe.has(key));
    return { id, name, file, parent: parent?.id, whole, wanted: Boolean(chosen) && !barred };
  }

  /** @param {Test} test */
  start(test) {
    runtime.flush();
    const { id, name, file, parent, line } = test;
    emit({ event: 'start', id, name, file, parent, line });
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
    this.end(test, expectedToFail && !this.request.mutating ? 'skipped' : 'passed');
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
  uncaught(error) {
    emit({ event: 'uncaught', error: describe(error) });
  }

  /** @param {string} why This process can't take another trial, in words for the user. */
  spent(why) {
    emit({ event: 'spent', name: why });
  }

  markFailed() {
    if (this.request.failFast && !this.failed) writeFileSync(failedMarker, '');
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
    const place = stack?.split(`${name}:`)[1]?.match(/^(\d+):\d/);
    if (place) return { line: Number(place[1]) };
  }
  return {};
}

module.exports = { Report, locate };
