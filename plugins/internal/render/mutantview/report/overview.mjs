// Draws what to do first: the worst functions, and the findings by rank.
import { button, counted, element } from './dom.mjs';
import { changedLine, mutantRow, nextStepOf, sourceLink, tagsOf, whyOf } from './mutant.mjs';

/** @import {Mutant} from './data.mjs' */
/** @import {Drawing} from './source.mjs' */

const WORST_FUNCTIONS = 5;

/**
 * @param {Map<Mutant, number>} leads by rank, with how many others each stands for
 * @param {number} most how many to draw
 * @param {() => void} drawMore
 * @returns {Drawing}
 */
export function drawOverview(leads, most, drawMore) {
  if (leads.size === 0) return { content: [element('p', 'faint', 'No mutant passes the filters.')], rows: new Map(), lines: [] };
  const rows = new Map([...leads].slice(0, most).map(([mutant, folded]) => [mutant, card(mutant, folded)]));
  const heading = [...leads.keys()][0].finding ? 'Findings, the most telling first' : 'Mutants';
  /** @type {Node[]} */
  const content = [...worstFunctions(leads), element('h2', '', heading), ...rows.values()];
  if (leads.size > most) content.push(button('gap', `Show more of the other ${counted(leads.size - most, 'finding')}`, drawMore));
  return { content, rows, lines: [] };
}

/** @param {Map<Mutant, number>} leads */
function worstFunctions(leads) {
  const groups = Map.groupBy([...leads.keys()].filter((mutant) => mutant.finding), (mutant) => `${mutant.file.path}\n${mutant.function}`);
  const count = (/** @type {Mutant[]} */ mutants) => mutants.reduce((sum, mutant) => sum + 1 + (leads.get(mutant) ?? 0), 0);
  const functions = Array.from(groups.values(), (mutants) => ({
    first: mutants[0],
    unchecked: mutants.some((mutant) => mutant.finding?.unchecked),
    findings: mutants.length,
    logic: count(mutants.filter((mutant) => mutant.status === 'Survived' && mutant.class === 'logic')),
    uncovered: count(mutants.filter((mutant) => mutant.status === 'NoCoverage')),
    all: count(mutants),
  })).sort((a, b) => Number(b.unchecked) - Number(a.unchecked) || b.logic - a.logic || b.all - a.all);
  if (functions.length === 0) return [];

  const head = element('tr', '', ...['Function', 'Findings', 'Logic survivors', 'Uncovered'].map((name) => element('th', '', name)));
  const rows = functions.slice(0, WORST_FUNCTIONS).map(({ first, unchecked, findings: found, logic, uncovered }) => {
    const name = element('td', '', sourceLink(first, first.function), ' ', element('span', 'faint', first.file.path), ' ');
    if (unchecked) name.append(element('span', 'tag bad', 'its whole body can go unnoticed'));
    return element('tr', '', name, ...[found, logic, uncovered].map((number) => element('td', '', String(number))));
  });
  return [element('h2', '', 'The worst functions'), element('table', '', element('thead', '', head), element('tbody', '', ...rows))];
}

/** @param {Mutant} mutant @param {number} folded */
function card(mutant, folded) {
  const title = element('span', 'place', element('b', '', mutant.function), ' ', sourceLink(mutant, `${mutant.file.path}:${mutant.line}`));
  const row = mutantRow(mutant, element('span', 'heading', title, ...tagsOf(mutant, folded)), changedLine(mutant, 'old'));
  const summary = row.children[0];
  if (!summary.querySelector('.removed')) summary.append(changedLine(mutant, 'new'));
  if (whyOf(mutant)) summary.append(element('span', 'why faint', whyOf(mutant)));
  for (const insight of mutant.advice?.insights ?? []) summary.append(element('span', 'insight', insight));
  const next = nextStepOf(mutant);
  if (next) summary.append(element('span', 'next', element('b', '', 'Next: '), next));
  row.classList.add('card');
  return row;
}
