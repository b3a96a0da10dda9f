// Reads the mutation.json and the findings inside the page.
import { byId } from './dom.mjs';

/**
 * @typedef {{line: number, column: number}} Position
 * @typedef {{id: string, next?: string, insights?: string[]}} Advice
 * @typedef {{block: string, mutants: Advice[], unchecked?: boolean, why?: string}} StoredFinding
 * @typedef {object} StoredMutant
 * @property {string} id
 * @property {string} mutatorName
 * @property {{start: Position, end: Position}} location
 * @property {string} replacement
 * @property {string} status
 * @property {string} [statusReason]
 * @property {string[]} [killedBy]
 * @property {string[]} [coveredBy]
 * @property {number} [coveredBySet]
 * @property {string} block
 * @property {string} class
 * @property {string} function
 * @property {string} [accepted]
 * @property {string} [change]
 * @property {string} [lostKiller]
 * @typedef {object} MutationReport
 * @property {Record<string, {language: string, source: string, mutants: StoredMutant[]}>} files
 * @property {Record<string, {tests: {id: string, name: string}[]}>} [testFiles]
 * @property {number[][]} [testSets]
 *
 * @typedef {{mutants: Mutant[], unchecked?: boolean, why?: string}} Finding
 * @typedef {StoredMutant & {file: SourceFile, start: number, end: number, line: number, finding?: Finding, advice?: Advice}} Mutant
 * @typedef {{path: string, language: string, text: string, lineStarts: number[], mutants: Mutant[], colors?: Uint8Array}} SourceFile
 */

/** @type {{report: MutationReport, findings: StoredFinding[]}} */
const stored = JSON.parse(byId('data').textContent ?? '');

/** @type {string[]} */
const testNames = [];
for (const [path, { tests }] of Object.entries(stored.report.testFiles ?? {})) {
  for (const { id, name } of tests) testNames[Number(id)] = name.includes(path) ? name : `${name} (${path})`;
}

/** @param {(string | number)[] | undefined} ids */
export const named = (ids) => (ids ?? []).map((id) => testNames[Number(id)]);
/** @param {Mutant} mutant */
export const coveringTests = (mutant) => named(mutant.coveredBySet === undefined ? mutant.coveredBy : stored.report.testSets?.[mutant.coveredBySet]);
/** The id that commands take, without the block that tells two of them apart here. @param {Mutant} mutant */
export const plainId = (mutant) => mutant.id.replace(`@${mutant.block}`, '');

/** @type {SourceFile[]} */
export const files = Object.entries(stored.report.files).map(([path, { language, source, mutants }]) => {
  const lineStarts = [0, ...Array.from(source.matchAll(/\n/g), (found) => found.index + 1)];
  const offset = (/** @type {Position} */ { line, column }) => lineStarts[line - 1] + column - 1;
  /** @type {SourceFile} */
  const file = { path, language, text: source, lineStarts, mutants: [] };
  file.mutants = mutants
    .map((mutant) => ({ ...mutant, file, start: offset(mutant.location.start), end: offset(mutant.location.end), line: mutant.location.start.line }))
    .sort((a, b) => a.start - b.start);
  return file;
});

export const everyMutant = files.flatMap((file) => file.mutants);

/** Gives the offsets between which a line lies. @param {SourceFile} file @param {number} line */
export const lineSpan = (file, line) => [file.lineStarts[line - 1], (file.lineStarts[line] ?? file.text.length + 1) - 1];

const byBlockAndId = new Map(everyMutant.map((mutant) => [`${mutant.block} ${plainId(mutant)}`, mutant]));

/** In the order of their rank. */
export const findings = stored.findings.map(({ block, mutants, unchecked, why }) => {
  /** @type {Finding} */
  const finding = { mutants: [], unchecked, why };
  for (const advice of mutants) {
    const mutant = byBlockAndId.get(`${block} ${advice.id}`);
    if (mutant) finding.mutants.push(Object.assign(mutant, { finding, advice }));
  }
  return finding;
});

/** Gives the mutant with an id, or else all whose ids start so. @param {string} id */
export function mutantsNamed(id) {
  const starting = everyMutant.filter((mutant) => mutant.id.startsWith(id));
  const exact = starting.find((mutant) => mutant.id === id);
  if (exact) return [exact];
  return starting.every((mutant) => plainId(mutant) === plainId(starting[0])) ? starting.slice(0, 1) : starting;
}
