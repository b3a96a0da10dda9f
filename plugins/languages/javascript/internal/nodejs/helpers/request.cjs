// The two files through which every process of a run talks to cupel: the request
// that it reads, and the events that it appends. Both lie beside this file, so a
// child process finds them whatever its environment.
'use strict';

// Tests may replace any of these later.
const { openSync, readFileSync, writeSync } = require('node:fs');
const { parse, stringify } = JSON;
const path = require('node:path');

/**
 * @typedef {object} Request
 * @property {string} root The workspace, without symbolic links.
 * @property {string} prefix Starts each ID where a script runs its tests more than once.
 * @property {string[] | null} files Test files to run, relative to the root.
 * @property {string[] | null} tests IDs to run.
 * @property {string[] | null} skip IDs to leave out.
 * @property {string[] | null} unsafe IDs, names or files to leave out.
 * @property {boolean} failFast
 * @property {boolean} mutating
 * @property {boolean} woven
 * @property {boolean} trace
 * @property {boolean} reading Whether to report the files that tests read.
 * @property {boolean} follow Whether to report the functions that run.
 * @property {number} mutant
 * @property {number} stepLimit Zero for none.
 */

const requestFile = path.join(__dirname, 'request.json');
const events = openSync(path.join(__dirname, 'events.jsonl'), 'a');

/** @returns {Request} */
exports.read = () => parse(readFileSync(requestFile, 'utf8'));

let muted = false;

/** @param {{ event: string } & Record<string, unknown>} event */
exports.emit = (event) => {
  if (!muted) writeSync(events, `${stringify(event)}\n`);
};

/** @param {() => Promise<void>} work Its events are dropped. */
exports.quietly = (work) => {
  muted = true;
  return work().finally(() => (muted = false));
};
