// Takes the place of the function of fast-check that every property goes through.
// configureGlobal is not enough: a project's own call of it wins, and so does a
// test's `seed`.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

const seed = Number(BigInt.asIntN(32, BigInt(process.env.CUPEL_PROPERTY_SEED ?? 0)));
const least = Number(process.env.CUPEL_PROPERTY_EXAMPLES);
const records = process.env.CUPEL_PROPERTY_RECORDS;
// Tests may put stand-ins in their place.
const { appendFileSync } = fs;
const file = `${process.pid}-${process.hrtime.bigint()}`;

/**
 * @typedef {{failed: boolean, numRuns: number, counterexample: unknown, error?: unknown, errorInstance?: unknown}} Details
 * @typedef {{numRuns?: number, plugins?: unknown[]}} Parameters
 * @typedef {object} Library
 * @property {"check" | "assert"} entry
 * @property {(property: unknown, parameters?: object) => Details | Promise<Details>} run
 * @property {() => Parameters | undefined} readGlobal
 * @property {((value: unknown) => string) | undefined} stringify
 */

/**
 * @param {Library} library
 * @param {unknown} property
 * @param {Parameters} [parameters]
 */
module.exports = function run(library, property, parameters) {
  if (!records) return library.run(property, parameters);
  const own = { ...library.readGlobal(), ...parameters };
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 50;
  const { stack } = new Error();
  Error.stackTraceLimit = limit;

  const framework = /** @type {any} */ (globalThis);
  const name = framework.__vitest_worker__?.current?.name ?? framework.expect?.getState?.().currentTestName;

  /** @param {Details} details */
  const record = (details) => {
    const entry = { stack, name, examples: details.numRuns, ...(details.failed && describe(library, details)) };
    appendFileSync(path.join(records, file), `${JSON.stringify(entry)}\n`);
    return details;
  };
  const numRuns = Math.max(own.numRuns ?? 100, least);
  const seeded = { ...parameters, seed, numRuns, path: "", endOnFailure: false };
  if (library.entry === "assert") {
    // It returns nothing, and tells its plugins instead.
    const plugin = () => ({ onAllRunsComplete: (/** @type {Details} */ details) => void record(details) });
    return library.run(property, { ...seeded, plugins: [...(own.plugins ?? []), plugin] });
  }
  const details = library.run(property, seeded);
  return "then" in details ? details.then(record) : record(details);
};

/**
 * @param {Library} library
 * @param {Details} details
 */
function describe(library, details) {
  if (details.counterexample === null) {
    return { problem: "fast-check gave up: too many examples failed a precondition, or it was interrupted" };
  }
  // In a release of many files, it is in another one.
  // @ts-expect-error The type checker has no fast-check.
  const stringify = library.stringify ?? require("fast-check").stringify;
  const error = details.errorInstance ?? details.error;
  const isError = typeof error === "object" && error !== null && "message" in error;
  return { example: stringify(details.counterexample), error: isError ? String(error) : stringify(error) };
}
