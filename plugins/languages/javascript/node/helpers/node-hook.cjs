// Preloaded into the process that runs one file of node:test tests.
'use strict';

const { Report } = require('./report.cjs');
const { observe } = require('./node-tests.cjs');

// The parent process only starts the others, and the tests' own children are not test files.
if (process.env.NODE_TEST_CONTEXT && process.env.CUPEL_NODE_OPTIONS !== undefined) {
  process.env.NODE_OPTIONS = process.env.CUPEL_NODE_OPTIONS;
  delete process.env.CUPEL_NODE_OPTIONS;

  const file = process.argv[1];
  const report = new Report();
  if (!report.wantsFile(file)) process.exit();
  const finish = observe(report, file);

  process.on('uncaughtExceptionMonitor', (error) => report.uncaught(error));
  // A listener would come before those of the tests, which may yet set the exit code.
  /** @type {import('node:events').EventEmitter} */
  const emitter = process;
  const { emit } = emitter;
  emitter.emit = (name, ...args) => {
    const handled = emit.call(process, name, ...args);
    if (name === 'exit') finish(Number(process.exitCode ?? args[0]));
    return handled;
  };
}
