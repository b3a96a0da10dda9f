// The checks of TestThePageWorksInABrowser.
'use strict';

const assert = require('node:assert/strict');

const texts = (page, selector) => page.locator(selector).allTextContents();
const openId = async (page) => (await texts(page, '.mutant[open] dd > code')).join().replace('cupel run --mutant ', '');
const hashOf = (page) => page.evaluate(() => location.hash);
const box = (page, value) => page.locator(`input[value=${value}]`);
const chip = (page, value) => page.locator(`input[value=${value}] + b`).textContent();
const topOf = async (locator) => Math.round((await locator.boundingBox()).y);
const line = (page, number) => page.locator('.chunk > .line', { has: page.getByText(String(number), { exact: true }) });
const follow = (page, hash) => page.evaluate((next) => { location.hash = next; }, hash);

/** Runs in the page. It gives the least contrast of some elements' text with what is painted behind it. */
function leastContrast(elements) {
  const canvas = document.createElement('canvas').getContext('2d', { willReadFrequently: true });
  const luminance = (colors) => {
    for (const color of colors) {
      canvas.fillStyle = color;
      canvas.fillRect(0, 0, 1, 1);
    }
    const [red, green, blue] = Array.from(canvas.getImageData(0, 0, 1, 1).data, (byte) => (byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const behind = (element) => (element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : []);
  return Math.min(...elements.map((element) => {
    const ratio = luminance(behind(element)) / luminance([getComputedStyle(element).color]);
    return Math.max(ratio, 1 / ratio);
  }));
}

module.exports = {
  async 'it opens on what to do first'(open) {
    const page = await open('shop.html');
    assert.deepEqual(await texts(page, '#verdicts p'), ['fail verdict.assert.floor: It is under 80', 'pass verdict.drop.score']);
    assert.equal((await texts(page, 'tbody a'))[0], 'Tax');
    assert.match(await page.locator('.card').first().innerText(), /Shipping[^]*Witness: Shipping\(5000\) gives 0[^]*Next: Add a test with/);
    assert.deepEqual(await texts(page, '.card:nth-of-type(1) mark'), ['>=', '>']);
    assert.deepEqual(await texts(page, '.card:nth-of-type(2) .tag'), ['+1 more', 'survived']);
    await page.getByRole('button', { name: 'Show more' }).click();
    assert.equal(await page.locator('.card').count(), 60);

    await page.getByRole('link', { name: 'Tax' }).click();
    await page.locator('.folded').getByRole('link', { name: 'line 11' }).click();
    assert.equal(await openId(page), 'ee07');
    assert.deepEqual((await texts(page, '.chunk > .line .keyword')).slice(0, 3), ['package', 'func', 'if']);
    assert.equal((await texts(page, '.chunk > .line .string'))[0], '"é😀"');
    assert.equal((await texts(page, '.mutant summary pre'))[0], '\tif note("é😀") && total > 5000 {');
    await page.locator('.mutant', { hasText: 'uncovered' }).click();
    assert.match(await page.locator('.mutant[open]').innerText(), /Why\s+No test reaches this code. Line 7 is the nearest[^]*Next\s+Add a test that runs/);
  },

  async 'the address holds the file, the mutant, the filters and the search'(open) {
    const page = await open('shop.html#aa02', { permissions: ['clipboard-read', 'clipboard-write'] });
    assert.deepEqual((await texts(page, '.mutant[open] dd')).slice(1, 4), ['5000', '5001', 'TestLarge (shop_test.go)']);
    await page.locator('.mutant', { hasText: 'uncovered' }).click();
    assert.equal(await openId(page), 'dd05');
    await page.goBack();
    assert.equal(await openId(page), 'aa02');

    await box(page, 'logic').uncheck();
    await page.getByLabel('Search').fill('charged');
    assert.equal(await hashOf(page), '#file=my%20shop/sh%C3%B6p.go&search=charged&hide=class:logic');
    await page.goto(page.url().replace(/shop.html.*/, 'red.html'));
    assert.ok(await page.locator('#browser').isHidden());
    await page.goBack();
    assert.deepEqual([await box(page, 'logic').isChecked(), await page.getByLabel('Search').inputValue()], [false, 'charged']);
    assert.deepEqual(await texts(page, '.mutant mark'), ['""', '0)']);
    await page.getByRole('button', { name: 'Copy link' }).click();
    await page.getByRole('button', { name: 'Copied' }).waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), page.url());

    await follow(page, 's42');
    assert.equal(await openId(page), 's4299');
    assert.ok(await topOf(page.locator('.mutant[open]')) < 900);
    for (const [hash, message] of [['zz', /no mutant “zz”/], ['aa', /2 mutants .* aa01 aa02/], ['file=gone.go', /no mutant in “gone.go”/], ['%E0%', /no mutant/]]) {
      await follow(page, hash);
      assert.match(await page.getByRole('alert').innerText(), message);
    }
  },

  async 'search finds places and what the filters hide, and the counts follow'(open) {
    const page = await open('shop.html');
    const find = async (words) => {
      await page.getByLabel('Search').fill(words);
      return [await texts(page, '.card .place a'), await page.getByRole('alert').innerText()];
    };
    assert.deepEqual(await find('steps.py:208'), [['steps.py:208'], '']);
    assert.deepEqual(await find('/home/me/steps.py:209:5'), [['steps.py:209'], 'Only mutants that the filters hide match the search, so that one is shown.']);
    assert.deepEqual(await find('steps.py:210'), [[], 'No mutant matches “steps.py:210”, whatever the filters.']);
    assert.match((await find('step41'))[1], /The filters hide 1 more mutant/);
    assert.deepEqual([await chip(page, 'Survived'), await chip(page, 'Killed'), await chip(page, 'logic')], ['1', '1', '1']);
    await page.getByRole('button', { name: 'Show all' }).click();
    assert.deepEqual([await page.locator('.card').count(), await chip(page, 'logic')], [2, '2']);
    await find('');
    await box(page, 'logic').uncheck();
    assert.deepEqual([await chip(page, 'Survived'), await chip(page, 'Killed')], ['2', '0']);
  },

  async 'keys and filters keep the place'(open) {
    const page = await open('shop.html#file=steps.py');
    await page.keyboard.press('PageDown');
    await page.waitForFunction(() => scrollY > 500);
    await page.waitForFunction(() => new Promise((resolve) => {
      const before = scrollY;
      setTimeout(() => resolve(scrollY === before), 200);
    }));
    const scrollToLine = (number) => line(page, number).evaluate((row) => scrollBy(0, row.getBoundingClientRect().top - 100));
    await scrollToLine(152);
    for (const [key, id] of [['j', 's3099'], ['j', 's3199'], ['Escape', ''], ['j', 's3299'], ['k', 's3199']]) {
      await page.keyboard.press(key);
      assert.equal(await openId(page), id);
    }
    await scrollToLine(52);
    await page.keyboard.press('j');
    assert.equal(await openId(page), 's1099');

    await page.keyboard.press('Escape');
    await scrollToLine(102);
    const first = line(page, 100);
    const before = await topOf(first);
    // Playwright's own click would scroll the box to where it is when the bar is not stuck.
    await box(page, 'Killed').evaluate((input) => input.click());
    assert.ok(Math.abs(await topOf(first) - before) <= 25, `${before} became ${await topOf(first)}`);
    await page.keyboard.press('n');
    assert.match(await page.locator('main h2').innerText(), /^my shop/);
  },

  async 'a low window shows the scores, and struck-out code can be read'(open) {
    const low = await open('shop.html', { width: 844, height: 340 });
    for (const score of await low.locator('.figures dd').all()) {
      assert.ok(await score.evaluate((element) => {
        const { left, bottom } = element.getBoundingClientRect();
        return document.elementFromPoint(left + 2, bottom - 2) === element;
      }));
    }
    await open('shop.html#ee06', { width: 390 });
    for (const colorScheme of ['light', 'dark']) {
      const page = await open('shop.html#s0099', { colorScheme });
      assert.ok(await page.locator('mark.removed').evaluateAll(leastContrast) >= 7);
      assert.ok(await page.locator('.comment, .string, .number, .keyword').evaluateAll(leastContrast) >= 4.5);
    }
  },

  async 'the list of files leaves out a deep folder that all are in'(open) {
    const name = (await open('deep.html')).locator('#files [title]').first();
    assert.match(await name.innerText(), /^…\/[^/]+$/);
    assert.match(await name.getAttribute('title'), /^src\/main\/java\/org\//);
  },

  async 'hostile text stays text'(open) {
    for (const address of ['hostile.html', 'hostile.html#aa02']) {
      const page = await open(address);
      assert.deepEqual([await page.locator('img, a:not([href^="#"])').count(), await page.locator('script').count()], [0, 2]);
      assert.match(await page.locator('main').textContent(), /<\/script><img src=x.*\\u001b.*\\u202e/s);
    }
  },
};
