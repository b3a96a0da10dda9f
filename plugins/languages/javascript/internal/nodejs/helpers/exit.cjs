// Lets a trial end as a process of its own would.
'use strict';

const { setImmediate, setInterval } = require('node:timers');
const { ignored } = require('./stall.cjs');

// How long a trial that has failed may take to wind down, in milliseconds.
const GRACE = 100;

/**
 * Waits until nothing is left to keep the process alive, and runs the exit
 * listeners that the trial added. Resetting the state clears what this leaves.
 * @param {import('./report.cjs').Report} report
 * @param {import('./state.cjs').ProcessState} state
 * @param {() => unknown} start
 * @param {boolean} [forceExit] Waits only for what start returns.
 * @returns {Promise<boolean>} False if a failed trial was left running.
 */
exports.runUntilExit = async (report, state, start, forceExit) => {
  /** @param {unknown} error */
  const crash = (error) => {
    if (process.listenerCount('uncaughtException') === 1) report.fail(error);
  };
  process.on('uncaughtException', crash);

  const drained = await new Promise((resolve) => {
    let waited = false;
    const giveUp = () => {
      if (waited) resolve(false);
      waited = report.stopped;
    };
    ignored.add(giveUp);
    setInterval(giveUp, GRACE).unref();
    // The tests' own listeners get the first turn, and may start more work.
    process.once('beforeExit', () => {
      process.once('beforeExit', () => resolve(true));
      setImmediate(() => {});
    });
    setImmediate(() => {
      const started = start();
      if (forceExit) Promise.resolve(started).then(() => resolve(true));
    });
  });

  try {
    if (drained) state.added('exit').forEach((listener) => Reflect.apply(listener, process, [process.exitCode ?? 0]));
  } catch (error) {
    report.fail(error);
  }
  process.off('uncaughtException', crash);
  return drained;
};
