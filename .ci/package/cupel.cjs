#!/usr/bin/env node
// The command of the npm package. It starts the program in this platform's own package.
'use strict';

const { spawn } = require('node:child_process');
const { constants } = require('node:os');
const { name, version } = require('../package.json');

const own = `${name}-${process.platform}-${process.arch}`;

/** @param {string} problem @returns {never} */
function fail(problem) {
  console.error(`cupel: ${problem}`);
  process.exit(2);
}

function findProgram() {
  try {
    const found = require(`${own}/package.json`).version;
    if (found !== version) fail(`${own} is at ${found}, and ${name} at ${version}: install them again`);
    return require.resolve(`${own}/bin/cupel${process.platform === 'win32' ? '.exe' : ''}`);
  } catch {
    return fail(`${own} is not installed. It is an optional dependency: install without --omit=optional, or add its file beside this package's`);
  }
}

const child = spawn(findProgram(), process.argv.slice(2), { stdio: 'inherit' });
child.on('error', (error) => fail(error.message));
child.on('exit', (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
// cupel takes a signal that comes twice, from a terminal and from here, for one.
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) process.on(signal, () => child.kill(signal));
