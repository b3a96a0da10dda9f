// Draws one mutant: its changed line, and all that is known of it.
import { link } from './address.mjs';
import { coveringTests, lineSpan, named, plainId } from './data.mjs';
import { counted, element } from './dom.mjs';
import { statusWord, tone } from './filters.mjs';
import { highlighted } from './highlight.mjs';

/** @import {Mutant} from './data.mjs' */

/** How many characters of a long line stand on each side of a change. */
const MARGIN = 120;
/** From this length on, only the characters that differ are marked. */
const LONG_CHANGE = 16;

/** @type {Record<string, string>} */
const BLAME = {
  introduced: 'New in this change',
  lost: 'Detected at the base, and no longer',
  inherited: 'Missed at the base too',
  uncompared: 'Could not be judged at the base',
};

/** Gives a mutant's edit without what it leaves as it is. @param {Mutant} mutant */
export function narrowed({ file, start, end, replacement }) {
  const [old, next] = [[...file.text.slice(start, end)], [...replacement]];
  const isLong = Math.min(old.length, next.length) > LONG_CHANGE;
  while (isLong && next.length > 0 && old[0] === next[0]) {
    start += /** @type {string} */ (old.shift()).length;
    next.shift();
  }
  while (isLong && next.length > 0 && old.at(-1) === next.at(-1)) {
    end -= /** @type {string} */ (old.pop()).length;
    next.pop();
  }
  return { start, end, replacement: next.join('') };
}

/** Gives the line as it is, or as the mutant has it. What is only removed is struck out. @param {Mutant} mutant @param {'old' | 'new'} side */
export function changedLine(mutant, side, { indented = false } = {}) {
  const { file } = mutant;
  const { start, end, replacement } = narrowed(mutant);
  let lineStart = file.text.slice(0, start).lastIndexOf('\n') + 1;
  if (!indented) lineStart = start - file.text.slice(lineStart, start).trimStart().length;
  const lineEnd = lineSpan(file, mutant.location.end.line)[1];
  const [from, to] = [Math.max(lineStart, start - MARGIN), Math.min(lineEnd, end + MARGIN)];
  const [first, ...rest] = ((side === 'new' && replacement) || file.text.slice(start, end)).split('\n');
  const mark = element('mark', replacement ? '' : 'removed', rest.length > 0 ? `${first.trimEnd()} …` : first);
  return element('pre', side, from > lineStart ? '…' : '', highlighted(file, from, start), mark, highlighted(file, end, to), to < lineEnd ? '…' : '');
}

/** @param {Mutant} mutant @param {...(Node | string)} children */
export const sourceLink = (mutant, ...children) => link('', { file: mutant.file.path, mutant: mutant.id }, ...children);
/** @param {Mutant} mutant */
export const whyOf = (mutant) => [mutant.statusReason, mutant.finding?.why].filter(Boolean).join('\n');
/** @param {Mutant} mutant */
export const nextStepOf = (mutant) => mutant.advice?.next ?? mutant.finding?.mutants[0].advice?.next;

/** @param {Mutant} mutant @param {number} folded how many others it stands for */
export function tagsOf(mutant, folded) {
  const tags = [element('span', 'tag', statusWord(mutant))];
  if (folded > 0) tags.unshift(element('span', 'tag quiet', `+${folded} more`));
  if (mutant.finding?.unchecked) tags.unshift(element('span', 'tag', 'unchecked function'));
  return tags;
}

/** @param {Mutant} mutant @param {...(Node | string)} summary */
export const mutantRow = (mutant, ...summary) => element('details', `mutant ${tone(mutant)}`, element('summary', '', ...summary));

/** @param {Mutant} mutant @param {boolean} withAdvice false where the row has it already */
export function factsOf(mutant, withAdvice) {
  const list = element('dl', '');
  /** @param {string} name @param {'span' | 'pre' | 'code'} tag @param {string | undefined} text */
  const add = (name, tag, text) => text && list.append(element('dt', '', name), element('dd', '', element(tag, '', text)));
  add('Mutator', 'span', `${mutant.mutatorName} (${mutant.class}) in ${mutant.function}`);
  add('Was', 'pre', mutant.file.text.slice(mutant.start, mutant.end));
  add('Becomes', 'pre', mutant.replacement || '(removed)');
  add(mutant.status === 'Timeout' ? 'Timed out in' : 'Killed by', 'pre', named(mutant.killedBy).join('\n'));
  if (withAdvice) {
    add('Why', 'pre', whyOf(mutant));
    add('Note', 'span', mutant.advice?.insights?.join(' '));
    add('Next', 'span', nextStepOf(mutant));
  }
  add('Accepted', 'span', mutant.accepted);
  add('This change', 'span', mutant.change && BLAME[mutant.change]);
  add('At the base, killed by', 'pre', mutant.lostKiller);
  const others = mutant.finding?.mutants.filter((other) => other !== mutant) ?? [];
  if (others.length > 0) {
    const rows = others.map((other) => element('div', 'line', sourceLink(other, `line ${other.line}`), changedLine(other, 'new')));
    list.append(element('dt', '', 'The same test may kill'), element('dd', 'folded', ...rows));
  }
  const covering = coveringTests(mutant);
  add(`Reached by ${counted(covering.length, 'test')}`, 'pre', covering.join('\n'));
  add('Run it again', 'code', `cupel run --mutant ${plainId(mutant)}`);
  return list;
}
