// Checks types with TypeScript as a library, which it is up to version 6.
'use strict';

/** @typedef {import('./types.cjs').Compiler} Compiler */

/** @type {(settings: import('./type-settings.cjs').Settings) => Compiler} */
exports.libraryCompiler = ({ ts, options: own, roots, reports, ignored }) => {
  const emit = { declaration: true, noEmit: false, noEmitOnError: false, declarationMap: false, outFile: undefined };
  const options = { ...own, ...emit, incremental: false, composite: false, removeComments: true };
  const host = ts.createCompilerHost(options);
  /** @type {Map<string, import('typescript').SourceFile | undefined>} */
  const parsed = new Map();
  /** @type {import('typescript').Program | undefined} */
  let last;

  return (texts) => {
    /** @type {import('typescript').CompilerHost['getSourceFile']} */
    const getSourceFile = (name, version) => {
      const text = texts.get(name);
      if (text !== undefined) return ts.createSourceFile(name, text, version);
      if (!parsed.has(name)) parsed.set(name, host.getSourceFile(name, version));
      return parsed.get(name);
    };
    const program = (last = ts.createProgram([...new Set([...roots, ...texts.keys()])], options, { ...host, getSourceFile }, last));
    return {
      sources: () =>
        program
          .getSourceFiles()
          .filter((file) => !file.isDeclarationFile && !program.isSourceFileFromExternalLibrary(file))
          .map((file) => file.fileName)
          .filter(reports),
      isModule(name) {
        const file = program.getSourceFile(name);
        return file !== undefined && ts.isExternalModule(file);
      },
      errors(name) {
        const file = program.getSourceFile(name);
        return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]
          .filter(({ category, code }) => category === ts.DiagnosticCategory.Error && !ignored.includes(code))
          .map(({ code, messageText }) => `TS${code}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`);
      },
      declarations(name) {
        let declared = '';
        program.emit(program.getSourceFile(name), (_, text) => (declared += text), undefined, true);
        return declared;
      },
    };
  };
};
