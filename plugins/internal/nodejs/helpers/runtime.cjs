// The switch that woven code calls. It turns one mutant on, notes which were
// reached, and counts loop steps.
'use strict';

const { emit, read } = require('./job.cjs');

const kill = process.kill.bind(process, process.pid, 'SIGKILL');

// A loop that catches the error and goes on gets this many more.
const WARNINGS = 1000;

let mutant = 0;
let tracing = false;
let reached = false;
let steps = 0;
let stepLimit = Infinity;
let buffered = false;
/** @type {Set<number>} */
const hits = new Set();

/** @param {import('./job.cjs').Job} job */
function load(job) {
  ({ mutant, trace: tracing } = job);
  stepLimit = job.stepLimit || Infinity;
  reached = false;
  steps = 0;
  hits.clear();
}

/**
 * Tells whether a mutant is the one that is on.
 * @param {number} number
 */
function is(number) {
  if (tracing && !hits.has(number)) {
    hits.add(number);
    if (!buffered) emit({ event: 'hits', hits: [number] });
  }
  if (number !== mutant) return false;
  if (!reached) emit({ event: 'reached' });
  reached = true;
  return true;
}

function step() {
  if (++steps <= stepLimit) return;
  // The event is the verdict, so it does not matter who catches the error.
  if (steps === stepLimit + 1) emit({ event: 'endless' });
  if (steps > stepLimit + WARNINGS) kill();
  throw new RangeError('cupel ended an endless loop');
}

/** Reports what was reached since the last call. */
function flush() {
  if (!tracing || (hits.size === 0 && steps === 0)) return;
  emit({ event: 'hits', hits: [...hits], steps });
  hits.clear();
  steps = 0;
}

/**
 * Starts a job in the process that runs the tests, which calls flush between
 * them. Any other process reports each hit at once, as it may be killed.
 * @param {import('./job.cjs').Job} job
 */
function begin(job) {
  load(job);
  buffered = true;
}

const runtime = { is, step, flush, begin, install, endless: () => steps > stepLimit };

/**
 * Offers the switch to the code of a realm, unseen by checks for leaked globals.
 * @param {object} global
 */
function install(global) {
  Object.defineProperty(global, '__cupel_runtime', { value: runtime, configurable: true });
}

load(read());
process.on('exit', flush);
module.exports = runtime;
