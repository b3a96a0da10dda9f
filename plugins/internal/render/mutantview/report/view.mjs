// Draws what the address and the filters ask for, and keeps the reader's place.
import { link, writeAddress } from './address.mjs';
import { findings } from './data.mjs';
import { button, byId, counted, element, firstInView, viewTop } from './dom.mjs';
import { admit, applyFilters, search } from './filters.mjs';
import { factsOf } from './mutant.mjs';
import { drawOverview } from './overview.mjs';
import { drawSource, sharesOf } from './source.mjs';

/** @import {Mutant, SourceFile} from './data.mjs' */

const CARDS = 30;

export const view = {
  /** @type {SourceFile | undefined} Without one, this is the overview. */
  file: undefined,
  /** @type {Mutant | undefined} The open one, which has a row whatever the filters say. */
  mutant: undefined,
  /** @type {Mutant | undefined} The last that was open. */
  cursor: undefined,
  /** @type {SourceFile[]} The files with a mutant that is shown, most first. */
  listed: [],
  /** @type {Set<Mutant>} */
  shown: new Set(),
  /** @type {Map<Mutant, HTMLDetailsElement>} */
  rows: new Map(),
  /** @type {HTMLElement[]} */
  lines: [],
  /** @type {Set<number>} */
  kept: new Set(),
  cards: CARDS,
  hasMore: false,
};

/** Tells the reader something, until the next drawing. @param {...(Node | string)} message */
export const say = (...message) => byId('message').replaceChildren(element('p', 'notice warn', ...message));

/** Gives the first shown mutant of each finding, by rank, and then those of none. */
function leadsOf() {
  /** @type {Map<Mutant, number>} */
  const leads = new Map();
  for (const finding of findings) {
    const [lead, ...folded] = finding.mutants.filter((mutant) => view.shown.has(mutant));
    if (lead) leads.set(lead, folded.length);
  }
  for (const mutant of view.shown) {
    if (!mutant.finding) leads.set(mutant, 0);
  }
  return leads;
}

/** Works out which mutants are shown, and says what the filters keep from a search. */
export function filter() {
  const { passing, hidden } = applyFilters();
  const searching = search.value.trim() !== '';
  view.shown = new Set(searching && passing.length === 0 ? hidden : passing);
  byId('message').replaceChildren();
  if (!searching) return;
  if (view.shown.size === 0) {
    say(`No mutant matches “${search.value.trim()}”, whatever the filters.`);
  } else if (passing.length === 0) {
    say(`Only mutants that the filters hide match the search, so ${hidden.length === 1 ? 'that one is' : `those ${hidden.length} are`} shown.`);
  } else if (hidden.length > 0) {
    say(`The filters hide ${counted(hidden.length, 'more mutant')} matching the search. `, button('', 'Show all', () => {
      admit(hidden);
      search.dispatchEvent(new Event('input', { bubbles: true }));
    }));
  }
}

/** @param {SourceFile | undefined} file @param {Mutant | undefined} mutant */
export function draw(file, mutant) {
  if (file !== view.file) Object.assign(view, { file, cursor: undefined, kept: new Set() });
  const leads = leadsOf();
  drawFiles([...leads.keys()].filter((lead) => lead.finding).length);
  if (mutant && !leads.has(mutant)) leads.set(mutant, 0);
  if (mutant && !file) view.cards = Math.max(view.cards, [...leads.keys()].indexOf(mutant) + 1);
  const { content, rows, lines } = file ? drawSource(file, view.shown, leads, view.kept) : drawOverview(leads, view.cards, drawMore);
  byId('source').replaceChildren(...content);
  Object.assign(view, { rows, lines, mutant: undefined, hasMore: !file && leads.size > view.cards });
  for (const [each, row] of rows) {
    row.children[0].addEventListener('click', (event) => {
      if (event.target instanceof HTMLAnchorElement) return;
      event.preventDefault();
      choose(view.mutant === each ? undefined : each, 'push');
    });
  }
  unfold(mutant);
}

export function drawMore() {
  view.cards += CARDS;
  drawInPlace(view.mutant);
}

/** Draws again, and leaves what the reader was looking at where it was. @param {Mutant | undefined} mutant */
export function drawInPlace(mutant) {
  /** @returns {[Mutant | number, HTMLElement][]} */
  const anchors = () => (view.file ? Object.entries(view.lines).map(([line, row]) => [Number(line), row]) : [...view.rows]);
  const before = anchors();
  const inView = before.slice(firstInView(before.map(([, row]) => row))).slice(0, 200)
    .map(([key, row]) => ({ key, top: row.getBoundingClientRect().top })).filter(({ top }) => top < innerHeight);
  const [scrolled, offset] = [byId('source').getBoundingClientRect().top < viewTop(), scrollY];
  for (const { key } of scrolled ? inView : []) {
    if (typeof key === 'number') view.kept.add(key);
  }
  draw(view.file, mutant);
  const after = new Map(anchors());
  const anchor = scrolled ? inView.find(({ key }) => after.has(key)) : undefined;
  if (anchor) scrollBy(0, (after.get(anchor.key)?.getBoundingClientRect().top ?? 0) - anchor.top);
  else scrollTo(0, offset);
}

/** Returns the folder that all of some paths are in, if it is as deep as a Java package's. @param {string[]} paths */
function deepFolderOf(paths) {
  let folder = paths[0]?.replace(/[^/]*$/, '') ?? '';
  while (!paths.every((path) => path.startsWith(folder))) folder = folder.replace(/[^/]*\/$/, '');
  return folder.split('/').length > 4 ? folder : '';
}

/** @param {number} findingCount */
function drawFiles(findingCount) {
  const byFile = Map.groupBy(view.shown, (mutant) => mutant.file);
  const count = (/** @type {SourceFile} */ file) => byFile.get(file)?.length ?? 0;
  view.listed = [...byFile.keys()].sort((a, b) => count(b) - count(a));
  byId('tally').textContent = `${counted(view.shown.size, 'mutant')} in ${counted(view.listed.length, 'file')}`;
  const folder = deepFolderOf(view.listed.map((file) => file.path));
  const entries = view.listed.map((file) => {
    const name = Object.assign(element('span', '', (folder && '…/') + file.path.slice(folder.length)), { title: file.path });
    const bar = element('span', 'bar');
    for (const [kind, share] of Object.entries(sharesOf(file))) {
      if (share > 0) bar.appendChild(element('span', kind)).style.flexGrow = String(share);
    }
    return link('file', { file: file.path, mutant: '' }, name, element('b', '', String(count(file))), bar);
  });
  const overview = link('file', { file: '', mutant: '' }, element('b', '', 'What to do first'), element('span', 'faint', counted(findingCount, 'finding')));
  (view.file ? entries[view.listed.indexOf(view.file)] : overview)?.setAttribute('aria-current', 'true');
  byId('files').replaceChildren(overview, ...entries);
}

/** Opens the row of one mutant, or of none. @param {Mutant | undefined} mutant */
function unfold(mutant) {
  for (const each of [view.mutant, mutant]) {
    const row = each && view.rows.get(each);
    if (!row) continue;
    row.open = each === mutant;
    row.querySelector('dl')?.remove();
    if (row.open) row.append(factsOf(each, view.file !== undefined));
    for (const line of view.lines.slice(each.line, each.location.end.line + 1)) line?.classList.toggle('changing', row.open);
  }
  Object.assign(view, { mutant, cursor: mutant ?? view.cursor });
}

/** @param {Mutant | undefined} mutant @param {'push' | 'replace'} how */
export function choose(mutant, how) {
  writeAddress({ file: view.file?.path, mutant: mutant?.id }, how);
  unfold(mutant);
  reveal('nearest');
}

/** Scrolls to the open mutant. @param {ScrollLogicalPosition} block */
export function reveal(block) {
  const row = view.mutant && view.rows.get(view.mutant);
  row?.querySelector('summary')?.focus({ preventScroll: true });
  // A row that is taller than the window is shown from its top.
  row?.scrollIntoView({ block: row.offsetHeight > innerHeight * 0.6 ? 'start' : block });
}
