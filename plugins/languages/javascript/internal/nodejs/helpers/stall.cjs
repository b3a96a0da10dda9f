// Ends at once a test that waits for what nothing will bring: the event loop has
// only the timer with which the framework will fail it.
//
// That timer is made not to keep the process alive, so Node itself tells when
// nothing else does.
'use strict';

const { clearTimeout, setImmediate, setTimeout } = require('node:timers');
const { isOpen } = require('./handles.cjs');

// The text of the callbacks with which Mocha and Jest time a test out.
const TIMES_OUT = /\bself\._timeoutError\(ms\)|\b_makeTimeoutMessage\(timeout\b/;
// How long to wait before looking again, in milliseconds. A signal may be on its way.
const PAUSE = 5;

const { toString } = Function.prototype;

/** @type {(timer: any) => number} */
const due = (timer) => timer._idleStart + timer._idleTimeout;

/** The callbacks of the helpers' own timers, which wake no test. */
const ignored = new WeakSet([pause]);
function pause() {}

class Stalls {
  /** @type {Set<any>} */
  #limits = new Set();
  #resources;
  #quiet = false;

  /** @param {Map<any, string>} resources The timers and handles of the trial, with their types. */
  constructor(resources) {
    this.#resources = resources;
    /** @type {import('node:events').EventEmitter} */
    const emitter = process;
    const { emit } = emitter;
    // With the framework's timer, the process would not be about to exit.
    emitter.emit = (name, ...args) => (name === 'beforeExit' && this.#wait()) || emit.call(process, name, ...args);
  }

  /**
   * Takes note of a timer that is being made.
   * @param {any} timer
   */
  notice(timer) {
    const callback = timer._onTimeout;
    if (ignored.has(callback)) return;
    this.#quiet = false;
    if (typeof callback === 'function' && TIMES_OUT.test(toString.call(callback))) this.#limits.add(timer.unref());
  }

  /** @returns {boolean} Whether a test is waiting. */
  #wait() {
    for (const timer of this.#limits) if (timer._destroyed) this.#limits.delete(timer);
    const [limit] = [...this.#limits].sort((a, b) => due(a) - due(b));
    if (!limit) return false;
    const quiet = !this.#mayWakeBefore(limit);
    if (quiet && this.#quiet) {
      const timeOut = limit._onTimeout;
      clearTimeout(limit);
      setImmediate(timeOut);
    } else {
      setTimeout(pause, PAUSE);
      this.#quiet = quiet;
    }
    return true;
  }

  /**
   * A timer or handle that does not keep the process alive can still wake a test.
   * @param {any} limit
   */
  #mayWakeBefore(limit) {
    for (const [resource, type] of this.#resources) {
      if (resource._destroyed || this.#limits.has(resource) || ignored.has(resource._onTimeout)) continue;
      if (type === 'Timeout' ? due(resource) <= due(limit) : type === 'Immediate' || isOpen(resource)) return true;
    }
    return false;
  }
}

module.exports = { Stalls, ignored };
