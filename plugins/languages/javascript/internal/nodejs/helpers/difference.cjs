// Compares an expression with a mutant of it, where evaluating both runs none of
// the project's code.
'use strict';

const { isProxy } = require('node:util').types;

const { getOwnPropertyDescriptor, getPrototypeOf, is } = Object;

/**
 * Whether an operator converts it, then a variable's value and the properties that are read from it.
 * @typedef {[converted: boolean, root: unknown, ...keys: string[]]} Operand
 */

/**
 * Reads a property, and throws if that would run code.
 * @param {unknown} value
 * @param {string} key
 */
function peek(value, key) {
  if (value === null || value === undefined) return undefined;
  for (let holder = Object(value); holder; holder = getPrototypeOf(holder)) {
    if (isProxy(holder)) throw new TypeError('a proxy');
    const property = getOwnPropertyDescriptor(holder, key);
    if (property?.get) throw new TypeError('a getter');
    if (property) return property.value;
  }
  return undefined;
}

/**
 * Whether the operands can be read and converted without a getter, a proxy or a valueOf.
 * @param {() => Operand[]} operands
 */
exports.isInert = (operands) => {
  try {
    return operands().every(([converted, root, ...keys]) => {
      const value = keys.reduce(peek, root);
      return !converted || Object(value) !== value;
    });
  } catch {
    return false;
  }
};

/** @type {(original: () => unknown, mutated: () => unknown, asCondition: boolean) => boolean} */
exports.differs = (original, mutated, asCondition) => {
  try {
    return asCondition ? !original() !== !mutated() : !is(original(), mutated());
  } catch {
    return true;
  }
};
