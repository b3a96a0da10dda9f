// Takes the place of fast-check's `check`, which `assert` and the test frameworks'
// connectors all call. configureGlobal is not enough: a project's own call of it
// wins, and so does a test's `seed`.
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
 * @typedef {{numRuns?: number}} Parameters
 * @typedef {object} Library
 * @property {(property: unknown, parameters?: object) => Details | Promise<Details>} check
 * @property {() => Parameters | undefined} readGlobal
 * @property {((value: unknown) => string) | undefined} stringify
 */

/**
 * @param {Library} library
 * @param {unknown} property
 * @param {Parameters} [parameters]
 */
module.exports = function check(library, property, parameters) {
  if (!records) return library.check(property, parameters);
  const own = { ...library.readGlobal(), ...parameters };
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 50;
  const { stack } = new Error();
  Error.stackTraceLimit = limit;

  /** @param {Details} details */
  const record = (details) => {
    const entry = { stack, examples: details.numRuns, ...(details.failed && describe(library, details)) };
    appendFileSync(path.join(records, file), `${JSON.stringify(entry)}\n`);
    return details;
  };
  const numRuns = Math.max(own.numRuns ?? 100, least);
  const details = library.check(property, { ...parameters, seed, numRuns, path: "", endOnFailure: false });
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
  const name = "fast-check"; // Only a release of many files needs this, and the type checker has none.
  const stringify = library.stringify ?? require(name).stringify;
  const error = details.errorInstance ?? details.error;
  const isError = typeof error === "object" && error !== null && "message" in error;
  return { example: stringify(details.counterexample), error: isError ? String(error) : stringify(error) };
}
