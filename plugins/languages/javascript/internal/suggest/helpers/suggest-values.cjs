// Turns JavaScript's values into cupel's. They may come from another realm, so no check goes by identity.
'use strict';

const { types } = require('node:util');

/**
 * @typedef {object} Value
 * @property {string} kind
 * @property {string} [text]
 * @property {string} [type]
 * @property {string} [module]
 * @property {number} [step]
 * @property {Value[]} [items]
 * @property {Value[]} [keys]
 */

const LONGEST_TEXT = 2000;
const LONGEST_LIST = 100;
const MOST_VIEWS = 24;
const DEEPEST = 6;
/** @type {Value} */
const OPAQUE = { kind: 'opaque' };

/** @type {(text: string) => Value} */
const text = (text) => ({ kind: 'string', text });

/** @type {(thing: unknown) => boolean} */
const isNative = (thing) => typeof thing === 'function' && /\{\s*\[native code]\s*}$/.test(Function.prototype.toString.call(thing));

/** @type {(thing: any, name: string) => boolean} Tells whether a built-in class made something, and no subclass. */
function isA(thing, name) {
  const maker = Object.getPrototypeOf(thing)?.constructor;
  return maker?.name === name && (isNative(maker) || name === 'Buffer') && maker.prototype === Object.getPrototypeOf(thing);
}

/** @type {(thing: any, other: (thing: any) => Value | undefined, depth?: number) => Value} other has the first word on objects and functions. */
function encode(thing, other, depth = 0) {
  if (thing === null || thing === undefined) return { kind: String(thing) };
  if (typeof thing === 'boolean') return { kind: 'bool', text: String(thing) };
  if (typeof thing === 'string') return thing.length <= LONGEST_TEXT ? text(thing) : OPAQUE;
  if (typeof thing === 'bigint') return { kind: 'form', text: `${thing}n` };
  if (Object.is(thing, -0)) return { kind: 'float', text: '-0' };
  if (typeof thing === 'number') return { kind: Number.isSafeInteger(thing) ? 'int' : 'float', text: String(thing).replace('Infinity', 'Inf') };
  if (typeof thing === 'symbol' || depth > DEEPEST) return OPAQUE;
  const known = other(thing);
  if (known || typeof thing === 'function') return known ?? OPAQUE;

  /** @type {(things: unknown[]) => Value[]} */
  const all = (things) => Array.from(things, (item) => encode(item, other, depth + 1));
  const keys = Object.keys(thing);
  if (isA(thing, 'Buffer') && thing.length <= LONGEST_TEXT) return { kind: 'bytes', text: thing.toString('latin1') };
  if (keys.length > LONGEST_LIST || thing.size > LONGEST_LIST) return OPAQUE;
  if (isA(thing, 'Array') && keys.length === thing.length) return { kind: 'list', items: all(thing) };
  if (isA(thing, 'Object')) return { kind: 'map', keys: keys.map(text), items: all(Object.values(thing)) };
  if (isA(thing, 'RegExp')) return { kind: 'form', text: String(thing) };
  if (isA(thing, 'Date') && !Number.isNaN(thing.getTime())) return { kind: 'new', text: 'Date', items: all([thing.getTime()]) };
  if (isA(thing, 'Map') || isA(thing, 'Set')) return { kind: 'new', text: thing.constructor.name, items: [{ kind: 'list', items: all([...thing]) }] };
  return OPAQUE;
}

/** @type {(value: Value) => boolean} */
const isLiteral = (value) => value.kind !== 'opaque' && (value.items ?? []).every(isLiteral);

/** @type {(key: string) => string} */
const access = (key) => (/^[A-Za-z_][\w]*$/.test(key) ? `$0.${key}` : `$0[${JSON.stringify(key)}]`);

/** @type {(thing: object) => Generator<[string, PropertyDescriptor]>} Lists the public properties that no built-in class gives. */
function* members(thing) {
  for (let holder = thing; holder; holder = Object.getPrototypeOf(holder)) {
    if (holder !== thing && (isNative(holder) || (Object.hasOwn(holder, 'constructor') && isNative(holder.constructor)))) return;
    for (const [key, property] of Object.entries(Object.getOwnPropertyDescriptors(holder))) {
      if (!/^_|\$|^(constructor|prototype|arguments|caller)$/.test(key) && (holder !== thing || property.enumerable || typeof property.value === 'function')) {
        yield [key, property];
      }
    }
  }
}

/** @type {(thing: any) => Generator<[string, () => unknown]>} */
function* views(thing) {
  if (typeof thing === 'string' || Array.isArray(thing)) yield ['$0.length', () => thing.length];
  if (typeof thing !== 'object') return yield ['typeof $0', () => typeof thing];
  if (types.isNativeError(thing)) yield ['$0.message', () => thing.message];
  if (typeof thing.toString === 'function' && !isNative(thing.toString)) yield ['$0.toString()', () => thing.toString()];
  if (Symbol.iterator in thing && !Array.isArray(thing)) {
    yield ['Array.from($0)', () => list(thing)];
    // Reading uses it up, so there can be no other view.
    if (typeof thing.next === 'function') return;
  }
  if (ArrayBuffer.isView(thing)) return;
  for (const [key, property] of members(thing)) {
    if (typeof property.value !== 'function') yield [Array.isArray(thing) && /^\d+$/.test(key) ? `$0[${key}]` : access(key), () => thing[key]];
  }
  if (!Array.isArray(thing) && (isA(thing, 'Object') || ![...members(thing)].some(([, property]) => typeof property.value === 'function'))) {
    yield ['Object.keys($0)', () => Object.keys(thing)];
  }
  yield ['typeof $0', () => 'object'];
}

/** @type {(iterable: Iterable<unknown>) => unknown[]} */
function list(iterable) {
  const items = [];
  for (const item of iterable) {
    if (items.push(item) > LONGEST_LIST) throw new RangeError('it is too long');
  }
  return items;
}

/** @type {(thing: unknown, depth?: number) => Value} Writes a result: as it is if that can be done, else as what a test could see of it. */
function describe(thing, depth = 0) {
  const plain = encode(thing, () => undefined);
  if (isLiteral(plain) || depth > 2) return plain;
  /** @type {Required<Pick<Value, 'kind' | 'keys' | 'items'>>} */
  const seen = { kind: 'object', keys: [], items: [] };
  for (const [form, look] of views(thing)) {
    if (seen.keys.length === MOST_VIEWS) break;
    try {
      seen.items.push(describe(look(), depth + 1));
      seen.keys.push(text(form));
    } catch {
      // What can't be looked at is no view.
    }
  }
  return seen;
}

/** @type {(thing: any) => boolean} Tells whether a test would go on to call something, or its methods. */
const isCallable = (thing) =>
  typeof thing === 'function' ||
  (Object(thing) === thing && !Array.isArray(thing) && !ArrayBuffer.isView(thing) && [...members(thing)].some(([, property]) => typeof property.value === 'function'));

/** @type {(path: string, thing: any) => string | undefined} Names a module's main export, for a file that has no name for it. */
const declaredName = (path, thing) => (typeof thing === 'function' && (path === '' || path === 'default') ? thing.name : undefined);

module.exports = { OPAQUE, access, declaredName, describe, encode, isCallable, isNative, members, text };
