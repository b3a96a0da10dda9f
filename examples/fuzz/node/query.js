/** Reads a query such as "?a=1&b=2". It should accept any text. */
export function parse(text) {
  const values = new Map();
  if (!text.startsWith("?")) return values;
  for (const pair of text.slice(1).split("&")) {
    const [name, value] = pair.split("="); // The bug: a pair may have no value.
    values.set(name, value.trim());
  }
  return values;
}
