// Reads programs on standard input, and prints each mutant whose woven program
// does something else than the one with that mutant written in.
'use strict';

const vm = require('node:vm');
const { sameAs } = require('../internal/nodejs/helpers/difference.cjs');

async function outcome(source, mutant, hits = new Set()) {
  const lines = [];
  const suspects = new Map();
  let steps = 0;
  const sandbox = {
    __cupel: (number) => hits.add(number).add(suspects.get(number)) && number === mutant,
    __cupel_get: () => ({
      enter() {},
      step() {
        if (++steps > 1000) throw new EvalError();
      },
      watch(asCondition, original, ...mutants) {
        for (const [number, mark, mutated] of mutants) if (!sameAs(original, asCondition)(mutated)) suspects.set(number, mark);
      },
    }),
  };
  try {
    const main = vm.runInNewContext(`${source}\n;main`, sandbox, { filename: 'program' });
    await main((...values) => lines.push(JSON.stringify(values)));
  } catch (error) {
    lines.push(error.name);
  }
  return steps > 1000 ? 'endless' : lines.join('\n');
}

async function compare({ woven, programs, watches }) {
  const hits = new Set();
  const original = await outcome(woven, 0, hits);
  for (const [number, program] of programs.entries()) {
    const got = await outcome(woven, number);
    const want = got === 'endless' ? got : await outcome(program, 0);
    if (got !== want) console.log(`mutant ${number} gives\n${got}\nand not\n${want}\nas\n${program}`);
    if (!hits.has(watches[number]?.Mark ?? number) && want !== original) console.log(`mutant ${number} differs, and its mark was not reached`);
  }
}

compare(JSON.parse(require('node:fs').readFileSync(0, 'utf8')));
