// Asks the tool that checks a project's types what it would check, and how.
'use strict';

const { execFileSync } = require('node:child_process');
const { existsSync, statSync } = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');

/**
 * @typedef {{ tool: 'tsc' | 'tsgo' | 'ts-node' | 'ts-jest', project: string, jest: string[] }} Checker
 *
 * @typedef {object} Settings
 * @property {typeof import('typescript')} ts
 * @property {import('typescript').CompilerOptions} options
 * @property {string[]} roots
 * @property {(file: string) => boolean} reports
 * @property {number[]} ignored Codes of errors that the tool lets pass.
 *
 * @typedef {{ tsc: string, project: string }} ProgramSettings For a TypeScript that is no library.
 */

const requireOwn = createRequire(path.resolve('package.json'));

/** @type {(name: string, program: string) => string} */
function programOf(name, program) {
  const manifest = requireOwn.resolve(`${name}/package.json`);
  return path.join(manifest, '..', requireOwn(manifest).bin[program]);
}

/** @type {(checker: Checker) => Settings | ProgramSettings | undefined} */
function tsc({ tool, project }) {
  const named = path.resolve(project);
  const file = statSync(named).isDirectory() ? path.join(named, 'tsconfig.json') : named;
  if (!existsSync(file)) return undefined;
  if (tool === 'tsgo') return { tsc: programOf('@typescript/native-preview', tool), project: file };
  /** @type {typeof import('typescript')} */
  const ts = requireOwn('typescript');
  if (!ts.createProgram) return { tsc: programOf('typescript', tool), project: file };
  const parsed = ts.getParsedCommandLineOfConfigFile(file, {}, { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} });
  return parsed && { ts, options: parsed.options, roots: parsed.fileNames, reports: () => true, ignored: [] };
}

/** @type {(checker: Checker, files: string[]) => Settings | undefined} */
function tsNode(_checker, files) {
  const { ts, options, config } = requireOwn('ts-node').create();
  if (options.transpileOnly || options.swc || options.logError) return undefined;
  const ignored = [6059, 18002, 18003, ...(options.ignoreDiagnostics ?? []).map(Number)];
  return { ts, options: config.options, roots: [...files, ...config.fileNames], reports: () => true, ignored };
}

/** @type {(checker: Checker, files: string[]) => Settings | undefined} */
function tsJest({ jest }, files) {
  const shown = execFileSync(process.execPath, jest, { encoding: 'utf8', maxBuffer: Infinity });
  for (const config of JSON.parse(shown.slice(shown.search(/^\{/m))).configs) {
    for (const [, transformer, own] of config.transform) {
      if (!/[\\/]ts-jest[\\/]/.test(transformer)) continue;
      const { ConfigSet } = createRequire(transformer)('ts-jest');
      const set = new ConfigSet({ ...config, globals: { 'ts-jest': { ...config.globals?.['ts-jest'], ...own } } });
      if (set.isolatedModules || !set._diagnostics.throws) continue;
      return {
        ts: set.compilerModule,
        options: set.parsedTsConfig.options,
        roots: [...files, ...set.parsedTsConfig.fileNames],
        reports: (file) => set.shouldReportDiagnostics(file),
        ignored: set._diagnostics.ignoreCodes,
      };
    }
  }
  return undefined;
}

/** @type {(checker: Checker, files: string[]) => Settings | ProgramSettings | undefined} */
exports.settingsOf = (checker, files) => ({ tsc, tsgo: tsc, 'ts-node': tsNode, 'ts-jest': tsJest })[checker.tool](checker, files);
