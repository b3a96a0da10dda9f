// The checks of TestTheSiteWorksInABrowser.
'use strict';

const assert = require('node:assert/strict');

const names = (page) => page.locator('#projects tbody:visible th a').allTextContents();
const byNeed = ['acme/broken', 'acme/floor', 'acme/daily', 'acme/calm'];

module.exports = {
  async 'the index sorts, searches and filters'(open) {
    const page = await open('index.html');
    assert.deepEqual(await names(page), byNeed);
    await page.getByRole('button', { name: 'Score' }).click();
    assert.deepEqual(await names(page), ['acme/floor', 'acme/daily', 'acme/calm', 'acme/broken']);
    await page.getByRole('button', { name: 'Score' }).click();
    assert.deepEqual(await names(page), ['acme/calm', 'acme/daily', 'acme/floor', 'acme/broken']);
    await page.getByLabel('Only those').check();
    await page.getByLabel('Team').selectOption('@acme/web & app');
    assert.deepEqual(await names(page), ['acme/daily']);
    await page.reload();
    assert.deepEqual(await names(page), ['acme/daily']);
    await page.getByRole('link', { name: '@acme/core' }).click();
    await page.locator('output', { hasText: '2 of 4' }).waitFor();
    await page.getByLabel('Search').fill('UNDER floor');
    assert.deepEqual(await names(page), ['acme/floor']);
    await page.getByRole('link', { name: 'acme/floor' }).first().click();
    assert.match(await page.locator('.troubles').innerText(), /failing verdict.assert.floor: It is under 80/);
  },

  async 'a phone shows why, and readable charts'(open) {
    const index = await open('index.html', { width: 390 });
    const why = await index.getByText('could not finish').first().boundingBox();
    assert.ok(why.x + why.width <= 390 && why.y < 900, JSON.stringify(why));
    const daily = await index.getByRole('link', { name: 'acme/daily' }).first().getAttribute('href');
    await open(daily, { colorScheme: 'dark' });
    const page = await open(daily, { width: 390 });
    const chart = page.locator('.chart').first();
    assert.equal(await chart.locator('rect').count(), 365);
    assert.equal((await chart.locator('.dots').first().getAttribute('d')).split('M').length - 1, 1);
    await page.getByRole('link', { name: '@acme/web & app' }).click();
    await page.locator('output', { hasText: '2 of 4' }).waitFor();
    assert.deepEqual(await names(page), ['acme/daily', 'acme/calm']);
  },

  async 'the order needs no script'(open) {
    const page = await open('index.html', { javaScriptEnabled: false });
    assert.deepEqual(await names(page), byNeed);
    assert.equal(await page.getByLabel('Search').isVisible(), false);
  },
};
