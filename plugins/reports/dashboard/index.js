// Sorts and filters the projects. The choice lives in the address, so that a view can be linked to.
'use strict';

/**
 * @typedef {object} Project
 * @property {HTMLElement} row
 * @property {string} text All that a search can find.
 * @property {string[]} teams
 * @property {boolean} troubled
 * @property {Record<string, string | number | undefined>} keys
 */

const table = /** @type {HTMLTableElement} */ (document.getElementById('projects'));
const form = /** @type {HTMLFormElement} */ (document.getElementById('filters'));
const { search, team, troubled } = /** @type {Record<string, HTMLInputElement>} */ (/** @type {unknown} */ (form.elements));
const headers = [.../** @type {NodeListOf<HTMLElement>} */ (table.querySelectorAll('th[data-sort]'))];

/** @type {Project[]} */
const projects = JSON.parse(document.getElementById('data')?.textContent ?? '[]').map(
  (/** @type {Project & Project['keys']} */ keys, /** @type {number} */ need) => {
    const row = table.tBodies[need];
    return { row, text: (row.textContent ?? '').toLowerCase(), teams: keys.teams, troubled: keys.troubled, keys: { ...keys, need } };
  },
);

// A first click puts the worst on top, and of these the worst is the most.
const mostFirst = ['survivors', 'exits'];
let order = { key: 'need', descending: false };

/**
 * @param {Project} a
 * @param {Project} b
 * @returns {number} A project without the value comes last either way.
 */
function compare(a, b) {
  const [x, y] = [a.keys[order.key], b.keys[order.key]];
  if (x === undefined || y === undefined) return Number(x === undefined) - Number(y === undefined);
  return (order.descending ? -1 : 1) * (typeof x === 'string' ? x.localeCompare(String(y), 'en', { numeric: true }) : x - Number(y));
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const project of projects) {
    project.row.hidden =
      !words.every((word) => project.text.includes(word)) ||
      (team.value !== '' && !project.teams.includes(team.value)) ||
      (troubled.checked && !project.troubled);
  }
  const shown = projects.filter(({ row }) => !row.hidden).length;
  form.getElementsByTagName('output')[0].value = shown === projects.length ? '' : `${shown} of ${projects.length}`;
}

function sort() {
  table.append(...projects.toSorted(compare).map(({ row }) => row));
  for (const header of headers) {
    header.ariaSort = header.dataset.sort !== order.key ? null : order.descending ? 'descending' : 'ascending';
  }
}

function writeAddress() {
  const sorted = `${order.descending ? '-' : ''}${order.key}`;
  const choice = { search: search.value, team: team.value, troubled: troubled.checked ? '1' : '', sort: sorted === 'need' ? '' : sorted };
  history.replaceState(null, '', `#${new URLSearchParams(Object.entries(choice).filter(([, value]) => value))}`);
}

function readAddress() {
  const choice = new URLSearchParams(location.hash.slice(1));
  const sorted = choice.get('sort') ?? 'need';
  [search.value, team.value, troubled.checked] = [choice.get('search') ?? '', choice.get('team') ?? '', choice.has('troubled')];
  order = { key: sorted.replace(/^-/, ''), descending: sorted.startsWith('-') };
  sort();
  filter();
}

for (const header of headers) {
  const key = header.dataset.sort ?? '';
  const button = Object.assign(document.createElement('button'), { textContent: header.textContent });
  header.replaceChildren(button);
  button.addEventListener('click', () => {
    order = { key, descending: key === order.key ? !order.descending : mostFirst.includes(key) };
    sort();
    writeAddress();
  });
}
form.addEventListener('input', () => {
  filter();
  writeAddress();
});
form.addEventListener('submit', (event) => event.preventDefault());
addEventListener('hashchange', () => {
  // A link to a heading is no choice.
  if (document.getElementById(location.hash.slice(1))) return;
  readAddress();
  document.getElementById('list')?.scrollIntoView();
});
form.hidden = false;
readAddress();
