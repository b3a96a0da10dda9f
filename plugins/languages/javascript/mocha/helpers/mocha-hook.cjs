// Preloaded into Mocha's own command, which still reads the options and finds the files.
'use strict';

const childProcess = require('node:child_process');
const { existsSync } = require('node:fs');
const path = require('node:path');

// Child processes of the tests inherit these flags.
const preload = `--require=${__filename}`;
const flags = process.execArgv.filter((flag) => flag === preload || flag === '--expose-internals');
process.execArgv = process.execArgv.filter((flag) => flag !== preload);

// When its options include Node's, Mocha starts itself again.
const { spawn } = childProcess;
Object.assign(childProcess, {
  /** @type {(program: string, args: string[], options: object) => unknown} */
  spawn: (program, args, options) => spawn(program, [...flags, ...args], options),
});

const stem = path.join(String(process.env.CUPEL_PACKAGE), 'lib/cli/run-helpers');
const cli = require(existsSync(`${stem}.cjs`) ? `${stem}.cjs` : stem);
const real = { ...cli };

// These hook into the module loader and hold nothing of the project's.
const COMPILERS = /^(@babel\/|@swc|babel-register|coffee|esbuild|esm$|jiti|source-map-support|sucrase|ts-node|tsconfig-paths|tsx)/;

/** @type {string[]} */
let ownRequires = [];

// Only the compilers load now. The rest is part of each run, and may reach mutants.
cli.handleRequires = (/** @type {string[]} */ requires = []) => {
  Object.assign(childProcess, { spawn });
  require('node:module').syncBuiltinESMExports();
  if (!require('./channel.cjs').serving) return real.handleRequires(requires);
  const first = requires.findIndex((name) => !COMPILERS.test(name));
  ownRequires = first < 0 ? [] : requires.slice(first);
  return real.handleRequires(requires.slice(0, requires.length - ownRequires.length));
};

/** @type {(template: any, given: Record<string, unknown>) => Promise<unknown>} */
cli.runMocha = (template, given) => {
  const { serve, serving } = require('./channel.cjs');
  const { Report } = require('./report.cjs');
  const { observe } = require('./mocha-tests.cjs');
  const Mocha = template.constructor;
  const options = { ...given, bail: false, fullTrace: true, parallel: false, watch: false, passOnFailingTestSuite: false };

  /** @type {(report: InstanceType<typeof Report>, extra: object, done?: (failures: number) => void) => Promise<void>} */
  const run = async (report, extra, done) => {
    const mocha = new Mocha({ ...options, ...extra, ...(report.picked && { retries: 0 }) });
    observe(report, mocha, done);
    await real.runMocha(mocha, options);
  };

  if (!serving) {
    const report = new Report();
    report.watchReading();
    process.on('uncaughtExceptionMonitor', (error) => report.uncaught(error));
    return run(report, {}).catch((error) => {
      report.fail(error);
      throw error;
    });
  }

  const { runUntilExit } = require('./exit.cjs');
  const { saveState } = require('./state.cjs');
  return serve(async () => {
    const report = new Report();
    const state = saveState();
    report.enter(report.request.root);
    let ended = false;
    const trial = async () => {
      try {
        const plugins = await real.handleRequires(ownRequires);
        await new Promise((resolve, reject) => run(report, { ...plugins, reporter: class {} }, resolve).catch(reject));
      } catch (error) {
        report.fail(error);
      }
      ended = true;
    };
    await runUntilExit(report, state, trial, Boolean(given.exit));
    if (ended) report.leave(report.request.root);
    return ended && state.reset();
  });
};
