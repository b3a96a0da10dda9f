// Reads mutants on standard input, and prints the type error of each that has one.
//
// Making a type checker costs more than checking a file. So one program holds many
// mutants, each as a copy of its file. Only a mutant that changes what its file
// declares to others needs a program to itself.
'use strict';

const { readFileSync } = require('node:fs');
const { settingsOf } = require('./type-settings.cjs');

/** @typedef {import('typescript').Program} Program */
/** @typedef {{ number: number, start: number, end: number, text: string }} Edit */

// The copies in one program have about so many characters.
const BATCH = 1_000_000;

class Compiler {
  /** @type {Map<string, import('typescript').SourceFile | undefined>} */
  #parsed = new Map();
  /** @type {Program | undefined} */
  #last;

  /** @param {import('./type-settings.cjs').Settings} settings */
  constructor(settings) {
    this.settings = settings;
    const emit = { declaration: true, noEmit: false, noEmitOnError: false, declarationMap: false, outFile: undefined };
    this.options = { ...settings.options, ...emit, incremental: false, composite: false, removeComments: true };
    this.host = settings.ts.createCompilerHost(this.options);
  }

  /** @param {Map<string, string>} texts Files to add or replace. */
  program(texts) {
    const { ts, roots } = this.settings;
    /** @type {import('typescript').CompilerHost['getSourceFile']} */
    const getSourceFile = (name, version) => {
      const text = texts.get(name);
      if (text !== undefined) return ts.createSourceFile(name, text, version);
      if (!this.#parsed.has(name)) this.#parsed.set(name, this.host.getSourceFile(name, version));
      return this.#parsed.get(name);
    };
    this.#last = ts.createProgram([...new Set([...roots, ...texts.keys()])], this.options, { ...this.host, getSourceFile }, this.#last);
    return this.#last;
  }

  /** @type {(program: Program, name: string) => string[]} */
  errors(program, name) {
    const { ts, ignored } = this.settings;
    const file = program.getSourceFile(name);
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]
      .filter(({ category, code }) => category === ts.DiagnosticCategory.Error && !ignored.includes(code))
      .map(({ code, messageText }) => `TS${code}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`);
  }

  /** @type {(program: Program, name: string) => string} */
  declarations(program, name) {
    let declared = '';
    program.emit(program.getSourceFile(name), (_, text) => (declared += text), undefined, true);
    return declared;
  }
}

/**
 * @param {Compiler} compiler
 * @param {Record<string, { text: string, edits: Edit[] }>} files
 */
function check(compiler, files) {
  const { ts, reports } = compiler.settings;
  const original = compiler.program(new Map());
  const sources = original.getSourceFiles().filter((file) => !file.isDeclarationFile && !original.isSourceFileFromExternalLibrary(file));
  const names = sources.map((file) => file.fileName).filter(reports);
  // An error that is there without the mutant is in a file that the tests never load.
  const known = new Map(names.map((name) => [name, compiler.errors(original, name)]));
  /** @type {(program: Program, name: string, like: string) => string | undefined} */
  const newError = (program, name, like) => compiler.errors(program, name).find((error) => !known.get(like)?.includes(error));

  /** @type {Record<number, string | undefined>} */
  const rejected = {};
  for (const { fileName: name } of sources.filter((file) => files[file.fileName] && reports(file.fileName))) {
    const { text, edits } = files[name];
    const mutated = (/** @type {Edit} */ edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end);
    const copyName = (/** @type {Edit} */ edit) => name.replace(/\.\w+$/, `.cupel${edit.number}$&`);
    const declared = compiler.declarations(original, name);
    // Copies of global declarations would clash.
    const source = original.getSourceFile(name);
    const copyable = source && ts.isExternalModule(source) && !/\bdeclare\s+(global|module)\b/.test(text);
    const alone = copyable ? [] : edits;

    const size = Math.ceil(BATCH / (text.length + 2000));
    for (let at = 0; copyable && at < edits.length; at += size) {
      const batch = edits.slice(at, at + size);
      const program = compiler.program(new Map(batch.map((edit) => [copyName(edit), mutated(edit)])));
      for (const edit of batch) {
        const error = newError(program, copyName(edit), name);
        const changesOthers = !error && compiler.declarations(program, copyName(edit)) !== declared;
        // A class with private members is not its copy, where a cycle of imports brings both together.
        if (changesOthers || error?.includes('.cupel')) alone.push(edit);
        else rejected[edit.number] = error;
      }
    }
    for (const edit of alone) {
      const program = compiler.program(new Map([[name, mutated(edit)]]));
      for (const other of [name, ...names]) rejected[edit.number] ??= newError(program, other, other);
    }
  }
  return rejected;
}

const { checker, files } = JSON.parse(readFileSync(0, 'utf8'));
const settings = settingsOf(checker, Object.keys(files));
console.log(JSON.stringify(settings ? check(new Compiler(settings), files) : {}));
