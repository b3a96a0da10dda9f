// Reads mutants on standard input, and prints the type error of each that has one.
//
// Making a type checker costs more than checking a file. So one program holds many
// mutants, each as a copy of its file. Only a mutant that changes what its file
// declares to others needs a program to itself.
'use strict';

const { readFileSync } = require('node:fs');
const { settingsOf } = require('./type-settings.cjs');
const { libraryCompiler } = require('./types-library.cjs');
const { programCompiler } = require('./types-program.cjs');

/** @typedef {{ number: number, start: number, end: number, text: string }} Edit */

/**
 * @typedef {object} Program
 * @property {() => string[]} sources The project's files whose errors count.
 * @property {(name: string) => boolean} isModule
 * @property {(name: string) => string[]} errors
 * @property {(name: string) => string} declarations
 *
 * @typedef {(texts: Map<string, string>) => Program} Compiler Takes files to add or replace.
 */

// The copies in one program have about so many characters.
const BATCH = 1_000_000;

/**
 * @param {Compiler} compile
 * @param {Record<string, { text: string, edits: Edit[] }>} files
 */
function check(compile, files) {
  const original = compile(new Map());
  const names = original.sources();
  // An error that is there without the mutant is in a file that the tests never load.
  const known = new Map(names.map((name) => [name, original.errors(name)]));
  /** @type {(program: Program, name: string, like: string) => string | undefined} */
  const newError = (program, name, like) => program.errors(name).find((error) => !known.get(like)?.includes(error));

  /** @type {Record<number, string | undefined>} */
  const rejected = {};
  for (const name of names.filter((name) => files[name])) {
    const { text, edits } = files[name];
    const mutated = (/** @type {Edit} */ edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end);
    const copyName = (/** @type {Edit} */ edit) => name.replace(/\.\w+$/, `.cupel${edit.number}$&`);
    const declared = original.declarations(name);
    // Copies of global declarations would clash.
    const copyable = original.isModule(name) && !/\bdeclare\s+(global|module)\b/.test(text);
    const alone = copyable ? [] : edits;

    const size = Math.ceil(BATCH / (text.length + 2000));
    for (let at = 0; copyable && at < edits.length; at += size) {
      const batch = edits.slice(at, at + size);
      const program = compile(new Map(batch.map((edit) => [copyName(edit), mutated(edit)])));
      for (const edit of batch) {
        const error = newError(program, copyName(edit), name);
        const changesOthers = !error && program.declarations(copyName(edit)) !== declared;
        // A class with private members is not its copy, where a cycle of imports brings both together.
        if (changesOthers || error?.includes('.cupel')) alone.push(edit);
        else rejected[edit.number] = error;
      }
    }
    for (const edit of alone) {
      const program = compile(new Map([[name, mutated(edit)]]));
      for (const other of [name, ...names]) rejected[edit.number] ??= newError(program, other, other);
    }
  }
  return rejected;
}

const { checker, files } = JSON.parse(readFileSync(0, 'utf8'));
const settings = settingsOf(checker, Object.keys(files));
console.log(JSON.stringify(settings ? check('tsc' in settings ? programCompiler(settings) : libraryCompiler(settings), files) : {}));
