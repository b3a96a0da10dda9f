// Decides which mutants the boxes and the search leave.
import { everyMutant, lineSpan, named } from './data.mjs';
import { byId } from './dom.mjs';

/** @import {Mutant} from './data.mjs' */
/** @import {Address} from './address.mjs' */

export const search = /** @type {HTMLInputElement} */ (byId('search'));
const boxes = [...byId('filters').querySelectorAll('input')].filter((input) => input !== search);
const statuses = Object.fromEntries(boxes.filter((box) => box.name === 'status').map((box) => [box.value, box.dataset]));

/** @param {Mutant} mutant */
export const tone = (mutant) => (mutant.accepted ? 'quiet' : statuses[mutant.status].tone ?? '');
/** @param {Mutant} mutant */
export const statusWord = (mutant) => (mutant.accepted ? 'accepted' : statuses[mutant.status].word ?? '');
/** @param {Mutant} mutant @param {HTMLInputElement} box */
const belongs = (mutant, box) => mutant[/** @type {'status' | 'class' | 'block'} */ (box.name)] === box.value;
/** @param {HTMLInputElement} box */
const boxName = (box) => `${box.name}:${box.value}`;

const nothingToFix = !everyMutant.some((mutant) => boxes.some((box) => box.name === 'status' && box.defaultChecked && belongs(mutant, box)));
for (const box of boxes) {
  /** @type {HTMLElement} */ (box.parentElement).hidden = !everyMutant.some((mutant) => belongs(mutant, box));
  box.defaultChecked ||= nothingToFix;
}

/** @param {Address} address */
export function setFilters({ search: words = '', show = '', hide = '' }) {
  const changed = `${show},${hide}`.split(',');
  for (const box of boxes) box.checked = box.defaultChecked !== changed.includes(boxName(box));
  search.value = words;
}

/** @returns {Address} */
export function readFilters() {
  const changedTo = (/** @type {boolean} */ checked) => boxes.filter((box) => box.checked === checked && box.defaultChecked !== checked).map(boxName).join();
  return { search: search.value, show: changedTo(true), hide: changedTo(false) };
}

/** Ticks the boxes that hide some mutants. @param {Mutant[]} mutants */
export function admit(mutants) {
  for (const box of boxes) box.checked ||= mutants.some((mutant) => belongs(mutant, box));
}

/** A place as compilers and editors write it: "a.go:12", with a column or a last line if one likes. */
const place = /^(.*?):(\d+)(?:-(\d+)|:\d+)?:?$/;

/** @param {string} word @returns {(mutant: Mutant) => boolean} */
function matcher(word) {
  const has = (/** @type {string} */ text) => text.toLowerCase().includes(word);
  const inText = (/** @type {Mutant} */ mutant) =>
    [mutant.file.path, mutant.function, mutant.mutatorName, ...named(mutant.killedBy)].some(has) || mutant.id.startsWith(word) ||
    has(mutant.file.text.slice(...lineSpan(mutant.file, mutant.line)));
  const [, path, first, last = first] = place.exec(word) ?? [];
  if (first === undefined) return inText;
  const inFile = (/** @type {string} */ own) => `/${own}`.includes(path.replace(/^\.\//, '/')) || path.endsWith(`/${own}`);
  return (mutant) => (mutant.line <= Number(last) && mutant.location.end.line >= Number(first) && inFile(mutant.file.path.toLowerCase())) || inText(mutant);
}

/**
 * Gives the mutants that match the search: those that the boxes leave, and those that they hide.
 * Each box then counts those that ticking it shows.
 */
export function applyFilters() {
  const matchers = search.value.toLowerCase().split(/\s+/).filter(Boolean).map(matcher);
  const counts = new Map(boxes.map((box) => [box, 0]));
  /** @type {{passing: Mutant[], hidden: Mutant[]}} */
  const found = { passing: [], hidden: [] };
  for (const mutant of everyMutant.filter((each) => matchers.every((matches) => matches(each)))) {
    const own = boxes.filter((box) => belongs(mutant, box));
    const off = own.filter((box) => !box.checked);
    for (const box of own) {
      if (off.every((other) => other === box)) counts.set(box, (counts.get(box) ?? 0) + 1);
    }
    (off.length === 0 ? found.passing : found.hidden).push(mutant);
  }
  for (const [box, count] of counts) box.parentElement?.querySelector('b')?.replaceChildren(count.toLocaleString('en'));
  return found;
}
