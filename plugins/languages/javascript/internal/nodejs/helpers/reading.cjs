// Reports the project's files that tests read as text, which no switch changes.
'use strict';

const childProcess = require('node:child_process');
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const path = require('node:path');
const { fileURLToPath } = require('node:url');
const { emit } = require('./request.cjs');

const { realpathSync, statSync } = fs;

const READERS = ['readFile', 'readFileSync', 'open', 'openSync', 'createReadStream', 'openAsBlob'];
const SPAWNERS = ['spawn', 'spawnSync', 'exec', 'execSync', 'execFile', 'execFileSync'];
// These read a source file only to load it, or to show a line of it.
const BYSTANDER = new RegExp(
  String.raw`^node:(assert|internal[\\/](modules|assert|source_map|test_runner|util))|[\\/]node_modules[\\/]` +
    String.raw`(@?jest|@?vitest|vite|mocha|ts-jest|ts-node|tsx|jiti|esm[\\/]|pirates|rewire|proxyquire|esmock|append-transform|` +
    String.raw`@babel[\\/]register|@swc-node|esbuild-register|@cspotcode|source-map-support|stack-utils)`,
);

let root = '';
/** @type {WeakSet<object>} */
const watched = new WeakSet();

/** @param {string} name A path or URL. */
const isProjects = (name) => /^(file:|[\\/]|\w:)/.test(name) && !/[\\/]node_modules[\\/]/.test(name);

/** The files of the calls that led here, innermost first, without the helpers' own. */
function callers() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  /** @type {{ stack?: NodeJS.CallSite[] }} */
  const holder = {};
  Object.assign(Error, { stackTraceLimit: 60, prepareStackTrace: (/** @type {unknown} */ _, /** @type {unknown} */ sites) => sites });
  Error.captureStackTrace(holder);
  const sites = holder.stack;
  Object.assign(Error, { stackTraceLimit, prepareStackTrace });
  return Array.isArray(sites) ? sites.map((site) => site.getFileName() ?? '').filter((name) => name && name !== __filename) : [];
}

/** A package that is not known, such as a linter, counts as a reader. */
function isReading() {
  const names = callers();
  const decisive = names.find((name) => BYSTANDER.test(name) || isProjects(name));
  return decisive ? !BYSTANDER.test(decisive) : names.some((name) => !name.startsWith('node:') && !name.startsWith(__dirname));
}

/**
 * @param {unknown} file
 * @returns {string | undefined} Its name in the project, if it is a file there.
 */
function nameOf(file) {
  try {
    const given = String(file);
    const real = realpathSync(given.startsWith('file:') ? fileURLToPath(given) : given);
    const name = real.slice(root.length + 1);
    return real.startsWith(root + path.sep) && isProjects(path.sep + name) && statSync(real).isFile() ? name.replaceAll(path.sep, '/') : undefined;
  } catch {
    return undefined;
  }
}

/** @param {unknown} file */
function noteRead(file) {
  const name = nameOf(file);
  if (name) emit({ event: 'read', file: name });
}

/**
 * Another program than Node gets no switch, so it can only read the files that it is given.
 * @param {any[]} args
 */
function noteSpawn(args) {
  const [program, ...words] = [args[0], Array.isArray(args[1]) ? args[1] : []].flat().join(' ').split(/[\s'"]+/).filter(Boolean);
  const folder = String(args.find((arg) => arg?.cwd)?.cwd ?? '');
  if (/^(node|tsx|ts-node|npx)(\.exe)?$/.test(path.basename(program ?? ''))) return;
  for (const word of words) noteRead(path.resolve(folder, word));
}

/**
 * @param {any} owner
 * @param {string[]} names
 * @param {(args: any[], result: unknown) => void} after
 */
function follow(owner, names, after) {
  for (const name of names.filter((name) => owner[name])) {
    owner[name] = new Proxy(owner[name], {
      apply(target, self, args) {
        const result = Reflect.apply(target, self, args);
        after(args, result);
        return result;
      },
    });
  }
}

/**
 * @param {string} workspace
 * @param {typeof globalThis} global
 */
exports.watch = (workspace, global) => {
  if (!root) {
    root = workspace;
    for (const owner of [fs, fs.promises]) {
      follow(owner, READERS, ([file]) => !String(file).includes('node_modules') && nameOf(file) && isReading() && noteRead(file));
    }
    follow(childProcess, SPAWNERS, noteSpawn);
    syncBuiltinESMExports();
  }
  if (watched.has(global.Function)) return;
  watched.add(global.Function);
  // Libraries look at the text of functions only to tell their kind or their parameters.
  follow(global.Function.prototype, ['toString'], (_, text) => {
    const woven = /__cupel\((\d+)\)/.exec(String(text));
    if (woven && isProjects(callers()[0] ?? '')) emit({ event: 'printed', mutant: Number(woven[1]) });
  });
};

exports.callers = callers;
exports.noteRead = noteRead;
