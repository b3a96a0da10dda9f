// The switch that woven code calls while cases are replayed.
'use strict';

const { sameAs } = require('./difference.cjs');

/** @typedef {import('./difference.cjs').Expression} Expression */

const MOST_COMPARISONS = 2000;

let mutant = Number(process.env.CUPEL_SUGGEST_MUTANT ?? 0);
let steps = Infinity;
let comparisons = 0;
/** @type {Set<number>} */
const reached = new Set();
/** @type {Map<number, number>} The mark of each mutant that may give another value, should it be reached. */
const suspects = new Map();

/** @type {(asCondition: boolean, original: Expression, ...mutants: [number, number, Expression][]) => void} */
function watch(asCondition, original, ...mutants) {
  const open = mutants.filter(([number]) => !suspects.has(number));
  const same = open.length > 0 && ++comparisons < MOST_COMPARISONS ? sameAs(original, asCondition) : undefined;
  for (const [number, mark, mutated] of open) {
    if (!same?.(mutated)) suspects.set(number, mark);
  }
}

const runtime = {
  reached,
  watch: mutant === 0 ? watch : undefined,
  /** @param {number} number */
  is(number) {
    if (mutant === 0) reached.add(number).add(suspects.get(number) ?? number);
    return number === mutant;
  },
  /** @param {number} mark */
  enter(mark) {
    if (mutant === 0) reached.add(mark);
  },
  step() {
    if (--steps < 0) throw new RangeError('cupel ended an endless loop');
  },
  endless: () => steps < 0,
  /** @type {(number: number, limit: number) => void} Starts a case with a mutant on, or with zero a trace. */
  begin(number, limit) {
    [mutant, steps, comparisons] = [number, limit, 0];
    runtime.watch = number === 0 ? watch : undefined;
    reached.clear();
    suspects.clear();
  },
};

module.exports = runtime;
