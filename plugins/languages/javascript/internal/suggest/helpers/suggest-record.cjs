// Stands between test files and the project's modules, and logs the calls that pass.
'use strict';

const { openSync, writeSync } = require('node:fs');
const { join } = require('node:path');
const { randomUUID } = require('node:crypto');
const { isPromise, isNativeError } = require('node:util').types;
const { access, declaredName, encode, isCallable, isNative, text } = require('./suggest-values.cjs');

/** @typedef {import('./suggest-values.cjs').Value} Value */

const MOST_OF_ONE = 1500;
const LONGEST_FUNCTION = 120;
const KEYWORDS = new Set('function return true false null undefined typeof new throw if else async await in instanceof'.split(' '));

const log = openSync(join(__dirname, 'calls', randomUUID()), 'a');
let last = 0;
let depth = 0;
/** @type {Map<string | undefined, number>} */
const counts = new Map();
/** @type {WeakMap<object, { target: any, origin: () => Value }>} What each stand-in is for, and how a case would get that. */
const standIns = new WeakMap();
/** @type {WeakMap<object, object>} */
const standInOf = new WeakMap();

/** @type {(thing: any) => any} */
const unwrap = (thing) => standIns.get(thing)?.target ?? thing;

/** @type {(file: string, call: Value) => Value} */
function write(file, call) {
  writeSync(log, `${JSON.stringify({ id: ++last, file, call })}\n`);
  return { kind: 'ref', step: last };
}

/** @type {(source: string) => boolean} Tells whether a function uses nothing from around it. */
function standsAlone(source) {
  const head = /^(?:async\s*)?(?:function\s*\w*\s*)?\(([\w\s,]*)\)|^(\w+)\s*=>/.exec(source);
  const own = (head?.[1] ?? head?.[2] ?? '').split(/[\s,]+/);
  const names = source.slice(head?.[0].length).replace(/"[^"]*"|'[^']*'/g, '').match(/(?<![.\w])[A-Za-z_$][\w$]*\b(?!:)/g) ?? [];
  return head !== null && !/\/[/*]|`/.test(source) && names.every((name) => own.includes(name) || KEYWORDS.has(name) || /^(Math|String|Number|Array|Error)$/.test(name));
}

/** @type {(thing: any) => Value | undefined} */
function other(thing) {
  const known = standIns.get(thing) ?? standIns.get(standInOf.get(thing) ?? {});
  if (known) return known.origin();
  if (isNativeError(thing) && isNative(thing.constructor)) return { kind: 'new', text: thing.name, items: [text(thing.message)] };
  if (typeof thing !== 'function') return undefined;
  if (isNative(thing)) return thing.name in globalThis ? { kind: 'name', text: thing.name } : undefined;
  const source = String(thing);
  // A line break may stand for a semicolon, unless a bracket or a semicolon is next to it.
  const line = source.replace(/(?<=[{;])\s+|\s+(?=})/g, ' ');
  return line.length <= LONGEST_FUNCTION && !line.includes('\n') && standsAlone(line) ? { kind: 'form', text: line } : undefined;
}

/** @type {(file: string, call: () => Value, args: unknown[], run: (args: unknown[]) => any) => unknown} */
function record(file, call, args, run) {
  if (depth > 0) return run(args.map(unwrap));
  depth++;
  try {
    const made = call();
    const count = (counts.get(made.text) ?? 0) + 1;
    counts.set(made.text, count);
    if (count > MOST_OF_ONE) return run(args.map(unwrap));
    const ref = write(file, { ...made, items: [...(made.items ?? []), ...args.map((arg) => encode(arg, other))] });
    const result = run(args.map(unwrap));
    return isPromise(result) ? result.then((value) => watch(value, file, () => ref)) : watch(result, file, () => ref);
  } finally {
    depth--;
  }
}

/** @type {(thing: any, file: string, origin: () => Value, name?: Value) => unknown} name is set for what a module exports. */
function watch(thing, file, origin, name) {
  if (Object(thing) !== thing || standIns.has(thing) || !(name?.text === '' || isCallable(thing))) return thing;
  if (!name && standInOf.has(thing)) return standInOf.get(thing);
  /** @type {Map<unknown, unknown>} */
  const children = new Map();
  /** @type {ProxyHandler<any>} */
  const handler = {
    apply: (target, self, args) =>
      record(file, () => (name ? { ...name, kind: 'call' } : { kind: 'method', items: [origin()] }), args, (own) => Reflect.apply(target, unwrap(self), own)),
    construct: (target, args, maker) =>
      maker === standIn && name
        ? Object(record(file, () => ({ ...name, kind: 'new' }), args, (own) => Reflect.construct(target, own)))
        : Reflect.construct(target, args, unwrap(maker)),
    set: (target, key, value) => Reflect.set(target, key, value),
    get(target, key) {
      const value = target[key];
      const property = Object.getOwnPropertyDescriptor(target, key);
      const fixed = property && !property.configurable && !property.writable && !property.get;
      if (fixed || typeof key !== 'string' || /^(constructor|prototype|then)$/.test(key) || (isNative(value) && !Object.hasOwn(target, key))) return value;
      if (!children.has(value)) {
        const child = member(target, key, value);
        if (child === value) return value;
        children.set(value, child);
      }
      return children.get(value);
    },
  };
  /** @type {(target: any, key: string, value: any) => unknown} */
  function member(target, key, value) {
    if (name) {
      const inner = { ...name, text: name.text ? `${name.text}.${key}` : key };
      return /^[\w$]+$/.test(key) ? watch(value, file, () => inner, inner) : value;
    }
    if (typeof value === 'function') {
      return (/** @type {unknown[]} */ ...args) => record(file, () => ({ kind: 'method', text: key, items: [origin()] }), args, (own) => value.apply(target, own));
    }
    /** @type {Value | undefined} */
    let ref;
    return watch(value, file, () => (ref ??= write(file, { kind: 'form', text: access(key), items: [origin()] })));
  }
  const standIn = new Proxy(thing, handler);
  standIns.set(standIn, { target: thing, origin });
  standInOf.set(thing, standIn);
  return standIn;
}

/** @type {(thing: unknown, file: string, module: string, path: string) => unknown} Returns a stand-in for something that a test file imports. */
exports.spy = (thing, file, module, path) => {
  const name = { kind: 'name', module, text: path, type: declaredName(path, thing) };
  return watch(thing, file, () => name, name);
};
