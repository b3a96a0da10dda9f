// Runs the cases that cupel sends in the woven project, and describes what came of each.
// It is called from a test file, so that the project's own loaders serve it.
'use strict';

const { connect } = require('node:net');
const { createInterface } = require('node:readline');
const { clearTimeout, setTimeout } = require('node:timers');
const { format } = require('node:util');
const runtime = require('./suggest-switch.cjs');
const { OPAQUE, declaredName, describe, isCallable, isNative, members } = require('./suggest-values.cjs');

/** @typedef {import('./suggest-values.cjs').Value} Value */
/** @typedef {{ call: Value, optional: Value }} Signature */

const MOST_STEPS = 300_000;
// A promise that takes longer makes no test.
const PATIENCE_MS = 200;
const UNBUILDABLE = Symbol('a case names something that is not there, or does not end');

/** @type {any} The global object of the test file. */
let realm;
/** @type {Map<string, any>} */
let modules = new Map();
/** @type {Signature[]} */
let signatures = [];
/** @type {Set<string>} */
const announced = new Set();
/** @type {Map<string, Function>} */
const forms = new Map();

/** @type {(value: Value) => [holder: any, thing: any]} */
function resolve({ module, text }) {
  let [holder, thing] = [undefined, module ? modules.get(module) : realm];
  const path = text ? text.split('.') : [];
  // The file that was recorded may have loaded the module in the other way.
  if (module && thing && path[0] === 'default' && !('default' in thing)) path.shift();
  else if (module && thing?.default && (path.length === 0 ? typeof thing !== 'function' : !(path[0] in thing))) thing = thing.default;
  for (const key of path) [holder, thing] = [thing, thing?.[key]];
  if (thing === undefined) throw UNBUILDABLE;
  return [holder, thing];
}

/** @type {(value: Value, items: any[]) => unknown} */
function apply(value, items) {
  const { kind, text = '' } = value;
  if (kind === 'method') return text ? items[0][text](...items.slice(1)) : items[0](...items.slice(1));
  if (kind === 'form') {
    if (!forms.has(text)) forms.set(text, new realm.Function('$0', `return ${text}`));
    return forms.get(text)?.(...items);
  }
  const [holder, callee] = resolve(value);
  return kind === 'new' ? Reflect.construct(callee, items) : Reflect.apply(callee, holder, items);
}

/** @type {(value: Value, results: unknown[]) => unknown} */
function build(value, results) {
  const { kind, text = '', keys = [] } = value;
  const items = (value.items ?? []).map((item) => build(item, results));
  if (kind === 'int' && !Number.isSafeInteger(Number(text))) throw UNBUILDABLE;
  if (kind === 'null' || kind === 'undefined') return kind === 'null' ? null : undefined;
  if (kind === 'bool') return text === 'true';
  if (kind === 'int' || kind === 'float') return Number(text.replace('Inf', 'Infinity'));
  if (kind === 'string') return text;
  if (kind === 'bytes') return Buffer.from(text, 'latin1');
  if (kind === 'list') return realm.Array.from(items);
  if (kind === 'map') return realm.Object.fromEntries(keys.map((key, at) => [build(key, results), items[at]]));
  if (kind === 'ref') return results[value.step ?? 0];
  return kind === 'name' ? resolve(value)[1] : apply(value, items);
}

/** @type {(call: Value, callee: Function) => void} */
function sign(call, callee) {
  const holes = Array.from({ length: callee.length }, () => ({ kind: 'hole' }));
  // A parameter with a default does not count in its length.
  const more = /^[^)]*(=|\.\.\.)|\barguments\b/.test(String(callee)) || callee.length > 1;
  signatures.push({ call: { ...call, items: [...(call.items ?? []), ...holes] }, optional: { kind: 'tuple', items: more ? [{ kind: 'hole' }] : [] } });
}

/** @type {(module: string, text: string, thing: any) => void} */
function signExport(module, text, thing) {
  if (typeof thing === 'function') {
    const isClass = /^class\b/.test(String(thing)) || Object.keys(thing.prototype ?? {}).length > 0;
    sign({ kind: isClass ? 'new' : 'call', module, text, type: declaredName(text, thing) }, thing);
  }
  if (Object(thing) !== thing || text.includes('.')) return;
  for (const [key] of members(thing)) {
    if (/^\w+$/.test(key) && thing[key] !== thing && (key !== 'default' || !Object.keys(thing).some((own) => own !== key && thing[own] === thing[key]))) {
      signExport(module, text ? `${text}.${key}` : key, thing[key]);
    }
  }
}

/** @type {(thing: any, step: Value) => string} Names the type of an object, and signs its methods the first time. */
function typeOf(thing, step) {
  const type = isNative(thing.constructor) || !thing.constructor?.name ? `${step.text ?? ''} value` : thing.constructor.name;
  if (announced.has(type)) return type;
  announced.add(type);
  const items = [{ kind: 'hole', type }];
  if (typeof thing === 'function') sign({ kind: 'method', items }, thing);
  for (const [key, { value }] of members(thing)) {
    if (typeof value === 'function' && /^\w+$/.test(key)) sign({ kind: 'method', text: key, items }, value);
  }
  return type;
}

/** @type {(error: any) => object} */
function failure(error) {
  const builtIn = isNative(error?.constructor) && error.constructor.name in realm;
  const name = builtIn ? error.constructor.name : 'Error';
  return { class: { kind: 'name', text: name }, message: String(error?.message ?? '').slice(0, 2000), fault: /^(Type|Reference|Range)Error$/.test(name) };
}

/** @type {(promise: PromiseLike<unknown>) => Promise<unknown>} */
function settled(promise) {
  /** @type {NodeJS.Timeout | undefined} */
  let timer;
  const late = new Promise((_, reject) => (timer = setTimeout(reject, PATIENCE_MS, UNBUILDABLE)));
  return Promise.race([promise, late]).finally(() => clearTimeout(timer));
}

/** @type {(cases: Value[]) => Promise<object>} */
async function run(cases) {
  /** @type {any[]} */
  const results = [];
  /** @type {{ values: Value[], type?: string, awaited?: boolean }[]} */
  const steps = [];
  /** @type {unknown[]} */
  let items = [];
  for (const step of cases) {
    const isCall = ['call', 'new', 'method', 'form'].includes(step.kind);
    items = isCall ? (step.items ?? []).map((item) => build(item, results)) : [];
    /** @type {(typeof steps)[0]} */
    const entry = { values: [] };
    steps.push(entry);
    try {
      /** @type {any} */
      let result = isCall ? apply(step, items) : build(step, results);
      if (typeof result?.then === 'function') {
        entry.awaited = true;
        result = await settled(result);
      }
      results.push(result);
      if (isCallable(result)) entry.type = typeOf(result, step);
    } catch (error) {
      if (error === UNBUILDABLE) throw error;
      return { steps, error: failure(error) };
    }
  }
  // An iterator that a later step has used is not as a test would see it.
  steps.forEach((entry, at) => (entry.values = [typeof results[at]?.next === 'function' && at < steps.length - 1 ? OPAQUE : describe(results[at])]));
  const given = cases.at(-1)?.items ?? [];
  return { steps, arguments: items.map((item, at) => (['list', 'map', 'new', 'bytes'].includes(given[at].kind) ? describe(item) : OPAQUE)) };
}

/** @type {(loaders: Record<string, () => unknown>) => Promise<Map<string, any>>} */
async function load(loaders) {
  const loaded = new Map();
  const failures = [];
  for (const [module, loader] of Object.entries(loaders)) {
    try {
      loaded.set(module, await loader());
    } catch (error) {
      failures.push(error);
    }
  }
  if (loaded.size === 0) throw failures[0] ?? new Error("the tests import none of the project's modules");
  return loaded;
}

/** @type {(root: string) => void} */
function forgetRequired(root) {
  for (const file of Object.keys(require.cache)) {
    if (file.startsWith(root) && !file.slice(root.length).includes('node_modules')) delete require.cache[file];
  }
}

/**
 * Answers cupel's requests until there are no more.
 * @param {any} global
 * @param {string} root The project's folder.
 * @param {Record<string, () => unknown>} loaders Each loads a module of the project.
 * @param {() => unknown} forget Makes the test framework load modules anew.
 */
exports.serve = async (global, root, loaders, forget) => {
  realm = global;
  Object.defineProperty(realm, '__cupel_replay', { value: runtime, configurable: true });
  let printed = '';
  for (const name of ['log', 'info', 'warn', 'error', 'debug']) {
    realm.console[name] = (/** @type {unknown[]} */ ...args) => (printed = (printed + format(...args)).slice(0, 500));
  }
  // What a case leaves unhandled must not end the others.
  process.removeAllListeners('unhandledRejection').on('unhandledRejection', () => {});
  const socket = connect({ port: Number(process.env.CUPEL_SUGGEST_PORT), host: '127.0.0.1', noDelay: true });
  socket.write(`${process.env.CUPEL_SUGGEST_KEY}\n`);
  /** @type {(reply: object) => void} */
  const send = (reply) => {
    socket.write(`${JSON.stringify({ ...reply, signatures })}\n`);
    signatures = [];
  };
  try {
    modules = await load(loaders);
    const sites = [...runtime.reached];
    modules.forEach((exported, module) => signExport(module, '', exported));
    send({ sites });
    for await (const line of createInterface({ input: socket })) {
      const { mutant, reload, cases } = JSON.parse(line);
      const before = modules;
      if (reload) {
        runtime.begin(mutant, Infinity);
        forgetRequired(root);
        await forget();
        modules = await load(loaders);
      }
      // Node's own loader of ES modules never forgets one.
      send({ stale: reload && [...modules].some(([module, exported]) => Object(exported) === exported && before.get(module) === exported) });
      for (const steps of cases) {
        runtime.begin(mutant, MOST_STEPS);
        printed = '';
        const outcome = await run(steps).catch(() => undefined);
        send({ sites: [...runtime.reached], outcome: outcome && !runtime.endless() ? { ...outcome, printed } : undefined });
      }
    }
  } finally {
    socket.destroy();
  }
};
