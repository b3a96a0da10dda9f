// Follows the address, the filters and the keys.
import { readAddress, writeAddress } from './address.mjs';
import { everyMutant, files, mutantsNamed } from './data.mjs';
import { byId, element, firstInView, viewTop } from './dom.mjs';
import { readFilters, search, setFilters } from './filters.mjs';
import { sourceLink } from './mutant.mjs';
import { choose, draw, drawInPlace, drawMore, filter, reveal, say, view } from './view.mjs';

const MOST_CHOICES = 10;

function followAddress() {
  // Coming back to an address, the browser restores the scrolling.
  const isNew = history.state === null;
  const address = readAddress();
  const choices = address.mutant ? mutantsNamed(address.mutant) : [];
  const mutant = choices.length === 1 ? choices[0] : undefined;
  const file = mutant && (address.bare || address.file) ? mutant.file : files.find(({ path }) => path === address.file);
  setFilters(address);
  writeAddress(mutant ? { file: file?.path, mutant: mutant.id } : {}, 'replace');
  filter();
  draw(file, mutant);
  if (choices.length > 1) {
    say(`${choices.length} mutants have an id that starts with “${address.mutant}”: `, ...choices.slice(0, MOST_CHOICES).flatMap((each) => [sourceLink(each, each.id), ' ']));
  } else if (address.mutant && !mutant) {
    say(`This run has no mutant “${address.mutant}”. An id changes when its line does.`);
  } else if (address.file && !file) {
    say(`This run has no mutant in “${address.file}”.`);
  }
  if (isNew && mutant) reveal('center');
  else if (isNew) showStart();
}

function showStart() {
  byId('source').focus({ preventScroll: true });
  scrollBy(0, Math.min(0, byId('message').getBoundingClientRect().top - viewTop()));
}

/** @param {Event} event */
function followFilters(event) {
  filter();
  // A search that finds nothing in the open file is shown in the overview.
  const leaves = event.target === search && view.file && !view.file.mutants.some((mutant) => view.shown.has(mutant));
  const mutant = view.mutant && view.shown.has(view.mutant) ? view.mutant : undefined;
  writeAddress({ ...readFilters(), file: leaves ? '' : view.file?.path, mutant: mutant?.id }, leaves ? 'push' : 'replace');
  if (leaves) draw(undefined, undefined);
  else drawInPlace(mutant);
  if (event.target === search) scrollBy(0, Math.min(0, byId('message').getBoundingClientRect().top - viewTop()));
}

/** @param {1 | -1} step */
function stepFile(step) {
  const file = view.listed.at(view.file ? (view.listed.indexOf(view.file) + step) % view.listed.length : Math.min(step, 0));
  if (!file) return;
  writeAddress({ file: file.path, mutant: '' }, 'push');
  draw(file, undefined);
  showStart();
}

/** Goes on from the last open mutant if that is in sight, and else from what is. @param {1 | -1} step */
function stepMutant(step) {
  const rows = [...view.rows.values()];
  const last = view.cursor && view.rows.get(view.cursor);
  const { top = Infinity, bottom = 0 } = last?.getBoundingClientRect() ?? {};
  const index = last && bottom > viewTop() && top < innerHeight ? rows.indexOf(last) + step : firstInView(rows) + Math.min(step, 0);
  if (index >= rows.length && view.hasMore) drawMore();
  const next = [...view.rows.keys()][index];
  if (next) {
    choose(next, 'replace');
  } else if (view.file) {
    stepFile(step);
    choose([...view.rows.keys()].at(Math.min(step, 0)), 'replace');
  }
}

async function copyLink() {
  try {
    await navigator.clipboard.writeText(location.href);
    byId('copy').textContent = 'Copied';
    setTimeout(() => (byId('copy').textContent = 'Copy link'), 2000);
  } catch {
    say('The browser keeps the page from copying. The link is ', element('code', '', location.href));
  }
}

/** @type {Record<string, () => void>} */
const keys = {
  j: () => stepMutant(1),
  k: () => stepMutant(-1),
  n: () => stepFile(1),
  p: () => stepFile(-1),
  '/': () => search.select(),
  Escape: () => choose(undefined, 'replace'),
};

document.addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === search) {
    if (event.key !== 'Enter') return;
    stepMutant(1);
  } else if (Object.hasOwn(keys, event.key)) {
    keys[event.key]();
  } else {
    return;
  }
  event.preventDefault();
});
byId('filters').addEventListener('input', followFilters);
byId('copy').addEventListener('click', copyLink);
addEventListener('popstate', followAddress);
new ResizeObserver(() => document.documentElement.style.setProperty('--bar', `${byId('bar').offsetHeight}px`)).observe(byId('bar'));

byId('browser').hidden = everyMutant.length === 0;
followAddress();
