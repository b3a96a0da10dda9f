// Runs one file of node:test tests for each trial, as the main module of this
// process, with new modules and a new instance of node:test every time.
'use strict';

const Module = require('node:module');
const path = require('node:path');
const { serve } = require('./channel.cjs');
const internals = require('./internals.cjs');
const { runUntilExit } = require('./exit.cjs');
const { observe } = require('./node-tests.cjs');
const { isProjectCode, saveState } = require('./state.cjs');
const { Report } = require('./report.cjs');

// What a preload of the project's own did, or a mock of a module, can't be undone.
const reusable =
  !internals.modules().some(isProjectCode) && !process.execArgv.includes('--experimental-test-module-mocks');

serve(async () => {
  const report = new Report();
  const state = saveState();
  const file = path.join(report.request.root, report.request.files?.[0] ?? '');
  process.argv[1] = file;

  const finish = observe(report, file, true);
  const drained = await runUntilExit(report, state, () => Module.runMain(file));
  finish(Number(process.exitCode ?? 0));

  if (!reusable) report.spent('the script preloads code of the project, or mocks modules');
  if (!drained || !reusable || !(await state.reset())) return false;
  internals.forgetBuiltin('internal/test_runner/harness');
  internals.forgetBuiltin('test');
  return true;
});
