/** Shares some cents among people as evenly as possible. */
export function split(cents, people) {
  return Array.from({ length: people }, () => Math.floor(cents / people)); // The bug: the remainder is lost.
}
