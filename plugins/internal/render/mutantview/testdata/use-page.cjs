// Uses report.html as a reader would. It takes jsdom's folder, and the pages on standard input.
"use strict";

const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { JSDOM, VirtualConsole } = require(process.argv[2]);

const pages = JSON.parse(readFileSync(0, "utf8"));

function open(html, hash = "") {
  const virtualConsole = new VirtualConsole().on("jsdomError", (error) => {
    console.error(error);
    process.exitCode = 1;
  });
  const beforeParse = (window) => { window.Element.prototype.scrollIntoView = () => {}; };
  const { window } = new JSDOM(html, { runScripts: "dangerously", url: `https://pages.test/${hash}`, virtualConsole, beforeParse });
  const all = (selector) => [...window.document.querySelectorAll(selector)];
  return {
    window,
    all,
    texts: (selector) => all(selector).map((element) => element.textContent),
    press: (key) => window.document.body.dispatchEvent(new window.KeyboardEvent("keydown", { key, bubbles: true })),
    toggle: (value) => all(`input[value=${value}]`)[0].click(),
    search(text) {
      all("#search")[0].value = text;
      all("#search")[0].dispatchEvent(new window.Event("input", { bubbles: true }));
    },
  };
}

const shop = open(pages.shop);
assert.deepEqual(shop.texts(".mutant .tag"), ["survived", "survived", "survived", "uncovered", "survived", "survived", "accepted"]);
assert.equal(shop.texts(".line mark")[0], ">=");
assert.equal(shop.texts(".mutant pre")[0], '\tif note("é😀") && total > 5000 {');

shop.toggle("logic");
assert.deepEqual(shop.texts(".mutant mark"), ['""', "0)"]);
shop.toggle("logic");
shop.toggle("Killed");
shop.search("testlarge");
assert.deepEqual(shop.texts(".mutant small"), ["TestLarge (shop_test.go)"]);
shop.search("nothing like it");
assert.deepEqual(shop.texts("main"), ["No mutant passes the filters."]);
shop.search("");

for (const [key, id] of [["j", "aa01"], ["j", "aa02"], ["k", "aa01"], ["k", "ff08"]]) {
  shop.press(key);
  assert.equal(shop.window.location.hash, `#${id}`);
  assert.deepEqual(shop.texts(".mutant[open] code"), [`cupel run --mutant ${id}`]);
}
shop.press("Escape");
assert.equal(shop.all(".mutant[open]").length, 0);

const linked = open(pages.shop, "#aa02");
assert.deepEqual(linked.texts(".mutant[open] dd").slice(1, 4), ["5000", "5001", "TestLarge (shop_test.go)"]);

const hostile = open(pages.hostile, "#aa02");
assert.equal(hostile.all("img, a").length, 0);
assert.equal(hostile.all("script").length, 2);
assert.match(hostile.texts("main h2")[0], /^<\/script><img src=x.*\\u001b.*\\u202e/s);

assert.ok(open(pages.red).all("#browser")[0].hidden);
console.log("all checked");
