// The switch that woven code calls. It turns one mutant on, notes which were
// reached, and counts loop steps.
'use strict';

const { sameAs } = require('./difference.cjs');
const { emit, read } = require('./request.cjs');

const kill = process.kill.bind(process, process.pid, 'SIGKILL');

// A loop that catches the error and goes on gets this many more.
const WARNINGS = 1000;
// After so many comparisons in one test, every mutant is taken to differ.
const MAX_COMPARISONS = 20_000;

let mutant = 0;
let tracing = false;
let following = false;
let reached = false;
let comparisons = 0;
let steps = 0;
let stepLimit = Infinity;
let buffered = false;
/** @type {Set<number>} */
const hits = new Set();
/** @type {Map<number, number>} The mark of each mutant that may give another value, should it be reached. */
const suspects = new Map();

/** @param {import('./request.cjs').Request} request */
function load(request) {
  ({ mutant, trace: tracing, follow: following } = request);
  runtime.watch = tracing ? watch : undefined;
  stepLimit = request.stepLimit || Infinity;
  reached = false;
  steps = comparisons = 0;
  hits.clear();
  suspects.clear();
}

/** @param {number} mark */
function hit(mark) {
  if (hits.has(mark)) return;
  hits.add(mark);
  if (!buffered) emit({ event: 'hits', hits: [mark] });
}

/**
 * Tells whether a mutant is the one that is on.
 * @param {number} number
 */
function is(number) {
  if (tracing) {
    hit(number);
    hit(suspects.get(number) ?? number);
  }
  if (number !== mutant) return false;
  if (!reached) emit({ event: 'reached' });
  reached = true;
  return true;
}

/**
 * Notes that an outermost function has started.
 * @param {number} mark
 */
function enter(mark) {
  if (tracing) hit(mark);
  if (!following || hits.has(mark)) return;
  hits.add(mark);
  emit({ event: 'entered', hits: [mark] });
}

/**
 * Notes each mutant that would give another value to the expression that comes next.
 * @param {boolean} asCondition Whether only the truth of the value counts.
 * @param {import('./difference.cjs').Expression} original
 * @param {[number: number, mark: number, mutated: import('./difference.cjs').Expression][]} mutants
 */
function watch(asCondition, original, ...mutants) {
  const open = mutants.filter(([number]) => !suspects.has(number));
  const same = open.length > 0 && ++comparisons < MAX_COMPARISONS ? sameAs(original, asCondition) : undefined;
  for (const [number, mark, mutated] of open) {
    if (!same?.(mutated)) suspects.set(number, mark);
  }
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
  suspects.clear();
  steps = comparisons = 0;
}

/**
 * Starts a request in the process that runs the tests, which calls flush between
 * them. Any other process reports each hit at once, as it may be killed.
 * @param {import('./request.cjs').Request} request
 */
function begin(request) {
  load(request);
  buffered = true;
}

const runtime = {
  is,
  enter,
  step,
  flush,
  begin,
  install,
  endless: () => steps > stepLimit,
  /** Absent unless tracing, so that woven code does not even make its arguments. */
  watch: /** @type {typeof watch | undefined} */ (undefined),
};

/**
 * Offers the switch to the code of a realm, unseen by checks for leaked globals.
 * @param {object} global
 */
function install(global) {
  Object.defineProperty(global, '__cupel_runtime', { value: runtime, configurable: true });
}

load(read());
process.on('exit', () => {
  flush();
  // The listeners of the tests come after this one.
  buffered = false;
});
module.exports = runtime;
