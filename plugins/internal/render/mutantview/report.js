// Draws report.html from the mutation.json inside it. Users' text enters the page
// only as text nodes.
"use strict";

/**
 * @typedef {{line: number, column: number}} Position
 * @typedef {object} Mutant
 * @property {string} id
 * @property {string} mutatorName
 * @property {{start: Position, end: Position}} location
 * @property {string} replacement
 * @property {string} status
 * @property {string} [statusReason]
 * @property {string[]} [killedBy]
 * @property {string[]} [coveredBy]
 * @property {number} [coveredBySet]
 * @property {string} block
 * @property {string} class
 * @property {string} function
 * @property {string} [accepted]
 * @property {keyof typeof BLAME} [change]
 * @property {string} [lostKiller]
 * @typedef {{path: string, lines: string[], mutants: Mutant[], shown: Mutant[]}} SourceFile
 * @typedef {object} MutationReport
 * @property {Record<string, {source: string, mutants: Mutant[]}>} files
 * @property {Record<string, {tests: {id: string, name: string}[]}>} [testFiles]
 * @property {number[][]} [testSets]
 */

const CONTEXT_LINES = 4;
const CHUNK_ROWS = 60;
const MARGIN = 120;
const BLAME = {
  introduced: "New in this change",
  lost: "Detected at the base, and no longer",
  inherited: "Missed at the base too",
  uncompared: "Could not be judged at the base",
};

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {MutationReport} */
const report = JSON.parse(byId("data").textContent ?? "");
const search = /** @type {HTMLInputElement} */ (byId("search"));
const boxes = [...byId("filters").querySelectorAll("input")].filter((input) => input !== search);
const statuses = Object.fromEntries(boxes.filter((box) => box.name === "status").map((box) => [box.value, box.dataset]));

/** @type {string[]} */
const testNames = [];
for (const [path, { tests }] of Object.entries(report.testFiles ?? {})) {
  for (const { id, name } of tests) testNames[Number(id)] = name.includes(path) ? name : `${name} (${path})`;
}

/** @type {SourceFile[]} */
const files = Object.entries(report.files).map(([path, { source, mutants }]) => ({
  path,
  lines: source.split("\n"),
  mutants: mutants.sort((a, b) => a.location.start.line - b.location.start.line),
  shown: [],
}));

const view = {
  /** @type {SourceFile[]} The files with a mutant that passes the filters, most first. */
  listed: [],
  /** @type {SourceFile | undefined} */
  file: undefined,
  /** @type {Mutant | undefined} */
  mutant: undefined,
  /** @type {Map<Mutant, HTMLDetailsElement>} */
  rows: new Map(),
  /** @type {HTMLElement[]} By line number, where drawn. */
  lines: [],
};

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children) made.append(typeof child === "string" ? visible(child) : child);
  return made;
}

/** Spells out the characters that would hide or reorder text. @param {string} text */
function visible(text) {
  return text
    .replace(/^\ufeff|\r$/gm, "")
    .replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
/** @param {Mutant} mutant */
const tone = (mutant) => (mutant.accepted ? "quiet" : statuses[mutant.status].tone ?? "");
/** @param {(string | number)[] | undefined} ids */
const named = (ids) => (ids ?? []).map((id) => testNames[Number(id)]);
/** @param {Mutant} mutant @param {HTMLInputElement} box */
const belongs = (mutant, box) => mutant[/** @type {"status" | "class" | "block"} */ (box.name)] === box.value;

// Filters and the list of files

function applyFilters() {
  const off = boxes.filter((box) => !box.checked);
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const file of files) {
    file.shown = file.mutants.filter((mutant) => !off.some((box) => belongs(mutant, box)) && mentions(file, mutant, words));
  }
  view.listed = files.filter((file) => file.shown.length > 0).sort((a, b) => b.shown.length - a.shown.length);
  const total = view.listed.reduce((sum, file) => sum + file.shown.length, 0);
  byId("tally").textContent = `${counted(total, "mutant")} in ${counted(view.listed.length, "file")}`;
  byId("files").replaceChildren(...view.listed.map(fileButton));
  openFile(view.file?.shown.length ? view.file : view.listed[0]);
}

/** @param {SourceFile} file @param {Mutant} mutant @param {string[]} words */
function mentions(file, mutant, words) {
  if (words.length === 0) return true;
  const text = [file.path, mutant.function, mutant.mutatorName, mutant.id, ...named(mutant.killedBy)].join(" ").toLowerCase();
  return words.every((word) => text.includes(word));
}

/** @param {SourceFile} file */
function shares(file) {
  const count = (/** @type {string[]} */ ...wanted) => file.mutants.filter((mutant) => wanted.includes(mutant.status)).length;
  return { good: count("Killed", "Timeout"), bad: count("Survived"), warn: count("NoCoverage") };
}

/** @param {SourceFile} file */
function fileButton(file) {
  const bar = element("span", "bar");
  for (const [name, count] of Object.entries(shares(file))) {
    if (count > 0) bar.appendChild(element("span", name)).style.flexGrow = String(count);
  }
  const button = element("button", "file", element("span", "", file.path), element("b", "", String(file.shown.length)), bar);
  button.addEventListener("click", () => openFile(file));
  return button;
}

// One file's source

/** @param {SourceFile | undefined} file */
function openFile(file) {
  Object.assign(view, { file, mutant: undefined, rows: new Map(), lines: [] });
  const source = byId("source");
  source.scrollTop = 0;
  if (!file) {
    source.replaceChildren(element("p", "faint", "No mutant passes the filters."));
    return;
  }
  byId("files").querySelector("[aria-current]")?.removeAttribute("aria-current");
  const button = byId("files").children[view.listed.indexOf(file)];
  button.setAttribute("aria-current", "true");
  button.scrollIntoView({ block: "nearest" });

  const { good, bad, warn } = shares(file);
  const heading = element("h2", "", file.path, element("span", "faint", `${good} detected, ${bad} survived, ${warn} uncovered`));
  source.replaceChildren(heading, inChunks(sourceRows(file)));
}

/** Gives the lines near the shown mutants, each followed by its mutants. @param {SourceFile} file */
function sourceRows(file) {
  /** @type {Mutant[][]} */
  const byLine = [];
  const near = new Uint8Array(file.lines.length + 1);
  for (const mutant of file.shown) {
    const { start, end } = mutant.location;
    (byLine[start.line] ??= []).push(mutant);
    near.fill(1, Math.max(0, start.line - CONTEXT_LINES), end.line + CONTEXT_LINES + 1);
  }
  /** @type {HTMLElement[]} */
  const rows = [];
  for (let number = 1; number <= file.lines.length; number++) {
    const next = near.indexOf(1, number);
    const distance = (next < 0 ? near.length : next) - number;
    if (distance > CONTEXT_LINES) {
      rows.push(gap(file, number, distance));
      number += distance - 1;
      continue;
    }
    rows.push(lineRow(file, number, byLine[number] ?? []));
    for (const mutant of byLine[number] ?? []) rows.push(mutantRow(file, mutant));
  }
  return rows;
}

/** @param {HTMLElement[]} rows */
function inChunks(rows) {
  const all = document.createDocumentFragment();
  for (let start = 0; start < rows.length; start += CHUNK_ROWS) {
    const chunk = element("div", "chunk", ...rows.slice(start, start + CHUNK_ROWS));
    chunk.style.setProperty("--rows", String(chunk.childElementCount));
    all.append(chunk);
  }
  return all;
}

/** @param {SourceFile} file @param {number} first @param {number} count */
function gap(file, first, count) {
  const button = element("button", "gap", `Show ${counted(count, "line")}`);
  button.addEventListener("click", () => {
    button.replaceWith(inChunks(Array.from({ length: count }, (_, index) => lineRow(file, first + index, []))));
  });
  return button;
}

/** Underlines what the mutants change. @param {SourceFile} file @param {number} number @param {Mutant[]} mutants */
function lineRow(file, number, mutants) {
  const text = file.lines[number - 1];
  const code = element("pre", "");
  let done = 0;
  for (const mutant of mutants) {
    const { start, end } = mutant.location;
    const from = Math.max(done, start.column - 1);
    const to = end.line === number ? end.column - 1 : text.length;
    if (to <= from) continue;
    code.append(visible(text.slice(done, from)), element("mark", tone(mutant), text.slice(from, to)));
    done = to;
  }
  code.append(visible(text.slice(done)));
  view.lines[number] = element("div", "line", element("span", "", String(number)), code);
  return view.lines[number];
}

// One mutant

/** Shows the line as the mutant has it. @param {SourceFile} file @param {Mutant} mutant */
function mutantRow(file, mutant) {
  const { start, end } = mutant.location;
  const head = file.lines[start.line - 1].slice(0, start.column - 1);
  const tail = file.lines[end.line - 1].slice(end.column - 1);
  const [first, ...rest] = (mutant.replacement || original(file, mutant)).split("\n");
  const code = element(
    "pre", "",
    head.length > MARGIN ? `…${head.slice(-MARGIN)}` : head,
    element("mark", mutant.replacement ? "" : "removed", rest.length > 0 ? `${first.trimEnd()} …` : first),
    tail.length > MARGIN ? `${tail.slice(0, MARGIN)}…` : tail,
  );
  const word = mutant.accepted ? "accepted" : statuses[mutant.status].word ?? "";
  const note = element("small", "", named(mutant.killedBy)[0] ?? mutant.statusReason ?? mutant.class);
  const summary = element("summary", "", code, note, element("span", "tag", word));
  summary.addEventListener("click", (event) => {
    event.preventDefault();
    select(view.mutant === mutant ? undefined : mutant);
  });
  const row = element("details", `mutant ${tone(mutant)}`, summary);
  view.rows.set(mutant, row);
  return row;
}

/** @param {SourceFile} file @param {Mutant} mutant */
function original(file, mutant) {
  const { start, end } = mutant.location;
  const lines = file.lines.slice(start.line - 1, end.line).join("\n");
  return lines.slice(start.column - 1, lines.length - file.lines[end.line - 1].length + end.column - 1);
}

/** @param {SourceFile} file @param {Mutant} mutant */
function facts(file, mutant) {
  const covering = named(mutant.coveredBySet === undefined ? mutant.coveredBy : report.testSets?.[mutant.coveredBySet]);
  const id = mutant.id.replace(`@${mutant.block}`, "");

  const list = element("dl", "");
  /** @param {string} name @param {"span" | "pre" | "code"} tag @param {string | undefined} text */
  const add = (name, tag, text) => text && list.append(element("dt", "", name), element("dd", "", element(tag, "", text)));
  add("Mutator", "span", `${mutant.mutatorName} (${mutant.class}) in ${mutant.function}`);
  add("Was", "pre", original(file, mutant));
  add("Becomes", "pre", mutant.replacement || "(removed)");
  add(mutant.status === "Timeout" ? "Timed out in" : "Killed by", "pre", named(mutant.killedBy).join("\n"));
  add("Why", "pre", mutant.statusReason);
  add("Accepted", "span", mutant.accepted);
  add("This change", "span", mutant.change && BLAME[mutant.change]);
  add("At the base, killed by", "pre", mutant.lostKiller);
  add(`Reached by ${counted(covering.length, "test")}`, "pre", covering.join("\n"));
  add("Run it again", "code", `cupel run --mutant ${id}`);
  return list;
}

/** @param {Mutant | undefined} mutant */
const linesOf = (mutant) => (mutant ? view.lines.slice(mutant.location.start.line, mutant.location.end.line + 1) : []);

/** Opens one mutant of the open file, or none. @param {Mutant | undefined} mutant */
function select(mutant) {
  const before = view.mutant && view.rows.get(view.mutant);
  if (before) before.open = false;
  before?.querySelector("dl")?.remove();
  for (const line of linesOf(view.mutant)) line.classList.remove("changing");
  for (const line of linesOf(mutant)) line.classList.add("changing");
  view.mutant = mutant;

  const row = mutant && view.rows.get(mutant);
  if (!row || !view.file) return;
  row.append(facts(view.file, mutant));
  row.open = true;
  row.querySelector("summary")?.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
  history.replaceState(null, "", `#${encodeURIComponent(mutant.id)}`);
}

// Getting around

/** @param {1 | -1} step */
function stepFile(step) {
  if (view.file && view.listed.length > 1) openFile(view.listed.at((view.listed.indexOf(view.file) + step) % view.listed.length));
}

/** @param {1 | -1} step */
function stepMutant(step) {
  const shown = view.file?.shown ?? [];
  const next = view.mutant && shown[shown.indexOf(view.mutant) + step];
  if (view.mutant && !next) stepFile(step);
  select(next ?? view.file?.shown.at(step > 0 ? 0 : -1));
}

/** Opens the mutant that the address names, whatever the filters were. */
function followLink() {
  const isLinked = (/** @type {Mutant} */ mutant) => `#${encodeURIComponent(mutant.id)}` === location.hash;
  const file = files.find((each) => each.mutants.some(isLinked));
  const mutant = file?.mutants.find(isLinked);
  if (mutant) {
    for (const box of boxes) box.checked ||= belongs(mutant, box);
    search.value = "";
    view.file = file;
  }
  applyFilters();
  select(mutant);
}

/** @type {Record<string, () => void>} */
const keys = {
  j: () => stepMutant(1),
  k: () => stepMutant(-1),
  n: () => stepFile(1),
  p: () => stepFile(-1),
  "/": () => search.select(),
  Escape: () => select(undefined),
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target === search) {
    if (event.key !== "Enter") return;
    stepMutant(1);
  } else if (Object.hasOwn(keys, event.key)) {
    keys[event.key]();
  } else {
    return;
  }
  event.preventDefault();
});
byId("filters").addEventListener("input", applyFilters);
window.addEventListener("hashchange", followLink);

const everyMutant = files.flatMap((file) => file.mutants);
const nothingToFix = !everyMutant.some((mutant) => boxes.some((box) => box.name === "status" && box.checked && belongs(mutant, box)));
for (const box of boxes) {
  const count = everyMutant.filter((mutant) => belongs(mutant, box)).length;
  const label = /** @type {HTMLElement} */ (box.parentElement);
  label.hidden = count === 0;
  label.querySelector("b")?.append(count.toLocaleString("en"));
  box.checked ||= nothingToFix;
}
byId("browser").hidden = everyMutant.length === 0;
followLink();
