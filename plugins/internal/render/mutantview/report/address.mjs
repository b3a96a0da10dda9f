// Keeps what the page shows in its address, so that links, Back and reloading all work.
import { element } from './dom.mjs';

/**
 * Without a file, the page shows the overview. `show` and `hide` name the filters that are not as the page opens.
 * @typedef {{file?: string, mutant?: string, search?: string, show?: string, hide?: string}} Address
 */

/** @returns {Address & {bare?: boolean}} `bare` for "#ID" alone */
export function readAddress() {
  const entries = [...new URLSearchParams(location.hash.slice(1))];
  if (entries.length === 1 && !location.hash.includes('=')) return { mutant: entries[0][0], bare: true };
  const { file, mutant, search, show, hide } = Object.fromEntries(entries);
  return { file, mutant, search, show, hide };
}

/** Gives the present address with some changes. @param {Address} changes */
export function addressWith(changes) {
  const { file, mutant, search, show, hide } = { ...readAddress(), ...changes };
  const parts = Object.entries({ file, mutant, search, show, hide }).filter(([, value]) => value);
  return `#${parts.map(([name, value]) => `${name}=${encodeURIComponent(value ?? '').replace(/%2F|%2C|%3A/g, decodeURIComponent)}`).join('&')}`;
}

/** @param {Address} changes @param {'push' | 'replace'} how Back returns to what a push leaves. */
export function writeAddress(changes, how) {
  const address = addressWith(changes);
  // An entry without a state is one that the page has not shown yet.
  history[how === 'push' && address !== (location.hash || '#') ? 'pushState' : 'replaceState']('shown', '', address);
}

/** @param {string} className @param {Address} changes @param {...(Node | string)} children */
export function link(className, changes, ...children) {
  const made = element('a', className, ...children);
  made.href = addressWith(changes);
  return made;
}
