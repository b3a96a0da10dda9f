// Checks types with the program tsc, since TypeScript 7 is no library. It writes
// into the workspace, and puts back what was there.
'use strict';

const { spawnSync } = require('node:child_process');
const { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } = require('node:fs');
const path = require('node:path');

/** @typedef {import('./types.cjs').Compiler} Compiler */

const DIAGNOSTIC = /^(.+?)\(\d+,\d+\): error (TS\d+: .*)$/gm;
const SYNTAX_ERROR = /^TS1\d{3}:/;

/** @type {(name: string) => string} */
const absolute = (name) => path.resolve(name).replaceAll(path.sep, '/');

/** @type {(texts: Map<string, string>, work: () => string) => string} */
function withFiles(texts, work) {
  const before = [...texts.keys()].map((name) => ({ name, text: existsSync(name) ? readFileSync(name) : undefined }));
  try {
    for (const [name, text] of texts) writeFileSync(name, text);
    return work();
  } finally {
    for (const { name, text } of before) {
      if (text) writeFileSync(name, text);
      else rmSync(name, { force: true });
    }
  }
}

/** @type {(settings: { tsc: string, project: string }) => Compiler} */
exports.programCompiler = ({ tsc, project }) => {
  /** @type {(...args: string[]) => string} */
  const run = (...args) => {
    const { status, stdout, stderr } = spawnSync(process.execPath, [tsc, '--pretty', 'false', ...args], { encoding: 'utf8', maxBuffer: Infinity });
    if (status !== 0 && !/\berror TS\d/.test(stdout)) throw new Error(`tsc failed: ${stdout}${stderr}`);
    return stdout;
  };
  const { files = [], references } = JSON.parse(run('-p', project, '--showConfig'));
  const scratch = mkdtempSync(path.join(__dirname, 'types-'));
  const settings = path.join(path.dirname(project), 'tsconfig.cupel.json');
  const top = path.parse(project).root;

  /** @type {(texts: Map<string, string>, compilerOptions: object) => string} */
  const compile = (texts, compilerOptions) => {
    const own = { extends: project, files: [...files, ...texts.keys()], include: [], references, compilerOptions };
    return withFiles(new Map([...texts, [settings, JSON.stringify(own)]]), () => run('-p', settings));
  };

  /** @type {(texts: Map<string, string>) => Map<string, string[]>} */
  const errorsOf = (texts) => {
    const errors = new Map();
    const output = compile(texts, { noEmit: true, incremental: true, tsBuildInfoFile: path.join(scratch, 'checked') });
    for (const [, name, error] of output.matchAll(DIAGNOSTIC)) errors.set(absolute(name), [...(errors.get(absolute(name)) ?? []), error]);
    // While one file does not parse, tsc checks none.
    const rest = new Map([...texts].filter(([name]) => !SYNTAX_ERROR.test(errors.get(name)?.[0] ?? '')));
    return rest.size > 0 && rest.size < texts.size ? new Map([...errors, ...errorsOf(rest)]) : errors;
  };

  /** @type {(texts: Map<string, string>) => string} Returns the folder of the declarations. */
  const declare = (texts) => {
    const folder = mkdtempSync(path.join(scratch, 'declared-'));
    const only = { declaration: true, emitDeclarationOnly: true, noCheck: true, noEmit: false, noEmitOnError: false, declarationMap: false };
    compile(texts, { ...only, removeComments: true, incremental: true, tsBuildInfoFile: path.join(folder, 'built'), rootDir: top, declarationDir: folder });
    return folder;
  };

  return (texts) => {
    const errors = errorsOf(texts);
    let folder = '';
    return {
      sources: () =>
        run('-p', project, '--listFilesOnly')
          .split(/\r?\n/)
          .filter((name) => name && !/\.d\.[cm]?ts$|\/node_modules\//.test(name)),
      isModule: (name) => /^(import|export)\s/m.test(readFileSync(name, 'utf8')),
      errors: (name) => errors.get(name) ?? [],
      declarations(name) {
        const file = path.join((folder ||= declare(texts)), name.slice(top.length).replace(/\.([cm]?)[jt]sx?$/, '.d.$1ts'));
        // What can't be declared equals nothing else.
        return existsSync(file) ? readFileSync(file, 'utf8') : file;
      },
    };
  };
};
