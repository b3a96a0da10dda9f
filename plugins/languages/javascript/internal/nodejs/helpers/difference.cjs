// Compares an expression with a mutant of it, without running any of the project's
// code. Both are woven in a form that reads, converts and calls only through `inert`,
// which throws where that could have an effect.
'use strict';

const { isMap, isProxy, isSet } = require('node:util').types;

const { getOwnPropertyDescriptor, getPrototypeOf, is } = Object;
const { apply } = Reflect;
const { isArray } = Array;
const { toString } = Function.prototype;

// An array is searched only after each element has been looked at.
const MAX_SEARCHED = 100;
// Made once, as a stack trace costs more than a comparison.
const EFFECT = new TypeError('this may have an effect');

/** @returns {never} */
function stop() {
  throw EFFECT;
}

/** @type {(object: unknown, key: any) => any} Reads a property that is no getter and no proxy's. */
function get(object, key) {
  if (object === null || object === undefined) stop();
  value(key);
  for (let holder = Object(object); holder; holder = getPrototypeOf(holder)) {
    if (isProxy(holder)) stop();
    const property = getOwnPropertyDescriptor(holder, key);
    if (property) return property.get ? stop() : property.value;
  }
  return undefined;
}

/** @type {(operand: unknown) => unknown} Passes what an operator can convert without a valueOf. */
const value = (operand) => (Object(operand) === operand ? stop() : operand);

/** @type {(root: unknown, ...keys: string[]) => unknown} Checks a chain of properties, which may be optional. */
const path = (root, ...keys) => keys.reduce((object, key) => (object === null || object === undefined ? undefined : get(object, key)), root);

/** @type {(callee: unknown, name: string) => boolean} The tests may run in another realm, so identity would not do. */
const isBuiltIn = (callee, name) => typeof callee === 'function' && apply(toString, callee, []) === `function ${name}() { [native code] }`;

/** @type {(callee: any, name: string, ...args: unknown[]) => unknown} Calls a function such as parseInt or Math.max. */
function call(callee, name, ...args) {
  return isBuiltIn(callee, name) ? apply(callee, undefined, name === 'isArray' ? args : args.map(value)) : stop();
}

/** @type {(self: any, name: string, ...args: unknown[]) => unknown} Calls a method that only reads a primitive or a collection. */
function method(self, name, ...args) {
  const callee = get(self, name);
  if (!isBuiltIn(callee, name)) stop();
  if (isArray(self) && self.length <= MAX_SEARCHED && /^includes$|ndexOf$/.test(name)) {
    for (let at = 0; at < self.length; at++) get(self, at);
  } else if (!isMap(self) && !isSet(self)) value(self);
  return apply(callee, self, args.map(value));
}

const inert = { stop, get, value, path, call, method };

/** @typedef {(tools: typeof inert) => unknown} Expression */

/**
 * @param {Expression} original
 * @param {boolean} asCondition Whether only the truth of the value counts.
 * @returns {(mutated: Expression) => boolean} Tells whether a mutant is sure to give the same.
 */
exports.sameAs = (original, asCondition) => {
  try {
    const own = original(inert);
    return (mutated) => {
      try {
        return asCondition ? !own === !mutated(inert) : is(own, mutated(inert));
      } catch {
        return false;
      }
    };
  } catch {
    return () => false;
  }
};
