// Notices the changes to Node's own modules that no property shows, and so no one can put back.
'use strict';

const events = require('node:events');

const SETTER = /^(set(?!Timeout|Interval|Immediate)[A-Za-z]|initgroups$|umask$|subscribe$)/;
// ProcessState puts these back by itself.
const RESTORED = new Set(['exitCode', 'env', 'argv']);

/** @type {WeakSet<object>} */
const seen = new WeakSet();

/** Reads the settings whose setters can't be replaced. */
exports.sealedSettings = () => [process.title, process.getMaxListeners(), events.defaultMaxListeners, events.captureRejections].join();

/**
 * @param {object} object The process, or the exports of a module.
 * @param {() => unknown} notice
 */
exports.noticeSetters = (object, notice) => {
  if (seen.has(object) || object === events) return;
  seen.add(object);
  /** @param {(...args: any[]) => unknown} setter */
  const noticed = (setter) =>
    new Proxy(setter, {
      apply(target, self, args) {
        // Without an argument, umask only reads.
        if (args.length > 0) notice();
        return Reflect.apply(target, self, args);
      },
    });
  for (const [key, property] of Object.entries(Object.getOwnPropertyDescriptors(object))) {
    if (!property.configurable || RESTORED.has(key)) continue;
    if (property.set) Object.defineProperty(object, key, { set: noticed(property.set) });
    else if (typeof property.value === 'function' && SETTER.test(key)) Object.defineProperty(object, key, { value: noticed(property.value) });
  }
};
