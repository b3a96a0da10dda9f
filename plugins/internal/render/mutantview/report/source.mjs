// Draws one file, with its findings under their lines.
import { lineSpan, named } from './data.mjs';
import { button, counted, element } from './dom.mjs';
import { tone } from './filters.mjs';
import { highlighted } from './highlight.mjs';
import { changedLine, mutantRow, narrowed, tagsOf } from './mutant.mjs';

/** @import {Mutant, SourceFile} from './data.mjs' */
/**
 * @typedef {object} Drawing
 * @property {Node[]} content
 * @property {Map<Mutant, HTMLDetailsElement>} rows in the page's order
 * @property {HTMLElement[]} lines by their numbers, where drawn
 */

const CONTEXT_LINES = 4;
const CHUNK_ROWS = 600;

/** @param {SourceFile} file */
export function sharesOf(file) {
  const count = (/** @type {string[]} */ ...wanted) => file.mutants.filter((mutant) => wanted.includes(mutant.status)).length;
  return { good: count('Killed', 'Timeout'), bad: count('Survived'), warn: count('NoCoverage') };
}

/**
 * @param {SourceFile} file
 * @param {Set<Mutant>} shown
 * @param {Map<Mutant, number>} leads those that get a row, with how many others each stands for
 * @param {Set<number>} kept lines to show even where no mutant is near. Opening a gap adds to them.
 * @returns {Drawing}
 */
export function drawSource(file, shown, leads, kept) {
  const { good, bad, warn } = sharesOf(file);
  /** @type {Drawing} */
  const drawing = { content: [], rows: new Map(), lines: [] };
  const byLine = Map.groupBy(file.mutants.filter((mutant) => shown.has(mutant) || leads.has(mutant)), (mutant) => mutant.line);
  const near = new Uint8Array(file.lineStarts.length + 1);
  for (const line of kept) near[line] = 1;
  for (const { line, location } of [...byLine.values()].flat()) near.fill(1, Math.max(0, line - CONTEXT_LINES), location.end.line + CONTEXT_LINES + 1);

  const lineRow = (/** @type {number} */ line) => (drawing.lines[line] = underlined(file, line, byLine.get(line) ?? []));
  /** @type {HTMLElement[]} */
  const rows = [];
  for (let line = 1; line <= file.lineStarts.length; line++) {
    const next = near.indexOf(1, line);
    const distance = (next < 0 ? near.length : next) - line;
    if (distance > CONTEXT_LINES) {
      const hidden = Array.from({ length: distance }, (_, index) => line + index);
      const gap = button('gap', `Show ${counted(distance, 'line')}`, () => {
        for (const each of hidden) kept.add(each);
        gap.replaceWith(...inChunks(hidden.map(lineRow)));
      });
      rows.push(gap);
      line += distance - 1;
      continue;
    }
    rows.push(lineRow(line));
    for (const mutant of (byLine.get(line) ?? []).filter((each) => leads.has(each))) {
      const note = element('small', '', named(mutant.killedBy)[0] ?? mutant.advice?.insights?.[0] ?? mutant.statusReason ?? mutant.class);
      const row = mutantRow(mutant, changedLine(mutant, 'new', { indented: true }), note, ...tagsOf(mutant, leads.get(mutant) ?? 0));
      drawing.rows.set(mutant, row);
      rows.push(row);
    }
  }
  drawing.content = [element('h2', '', file.path, element('span', 'faint', `${good} detected, ${bad} survived, ${warn} uncovered`)), ...inChunks(rows)];
  return drawing;
}

/** @param {HTMLElement[]} rows */
function inChunks(rows) {
  const chunks = [];
  for (let start = 0; start < rows.length; start += CHUNK_ROWS) {
    const chunk = element('div', 'chunk', ...rows.slice(start, start + CHUNK_ROWS));
    chunk.style.setProperty('--rows', String(chunk.childElementCount));
    chunks.push(chunk);
  }
  return chunks;
}

/** Gives a line, with what some mutants change in it. @param {SourceFile} file @param {number} line @param {Mutant[]} mutants */
function underlined(file, line, mutants) {
  const [lineStart, lineEnd] = lineSpan(file, line);
  const code = element('pre', '');
  let done = lineStart;
  for (const mutant of mutants) {
    const { start, end } = narrowed(mutant);
    const [from, to] = [Math.max(done, start), Math.min(end, lineEnd)];
    if (to <= from) continue;
    code.append(highlighted(file, done, from), element('mark', tone(mutant), highlighted(file, from, to)));
    done = to;
  }
  code.append(highlighted(file, done, lineEnd));
  return element('div', 'line', element('span', '', String(line)), code);
}
