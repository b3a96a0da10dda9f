// Users' text enters the page only as text nodes.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Spells out the characters that would hide or reorder text. @param {string} text */
export function visible(text) {
  return text
    .replace(/^\ufeff|\r$/gm, '')
    .replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children) made.append(typeof child === 'string' ? visible(child) : child);
  return made;
}

/** @param {string} className @param {string} text @param {() => void} act */
export function button(className, text, act) {
  const made = element('button', className, text);
  made.addEventListener('click', act);
  return made;
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

/** Where the page shows again, below the bar that stays at its top. */
export const viewTop = () => Math.max(0, byId('bar').getBoundingClientRect().bottom);

/**
 * Finds the first of some elements, which are in the page's order, that is not scrolled past.
 * @param {Element[]} elements
 * @returns {number} their count, if all are
 */
export function firstInView(elements) {
  const top = viewTop();
  let [low, high] = [0, elements.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (elements[middle].getBoundingClientRect().bottom > top) high = middle;
    else low = middle + 1;
  }
  return low;
}
