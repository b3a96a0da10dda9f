// Runs a script's checks in Chromium. The script exports async functions by name, and each gets
// open(name, options), which gives a Playwright page. Every page must fit its width, have
// readable text, raise no error, and load nothing from outside its folder.
'use strict';

const assert = require('node:assert/strict');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

const [playwright, executablePath, site, script] = process.argv.slice(2);
const home = `${pathToFileURL(site)}/`;
const smallestText = 11;

/**
 * Runs in the page.
 * @returns {{ overflow: number, smallest: number }} in pixels
 */
function measure() {
  const sizes = [...document.body.querySelectorAll('*')]
    .filter((element) => element.checkVisibility() && [...element.childNodes].some((node) => node instanceof Text && node.data.trim()))
    .map((element) => parseFloat(getComputedStyle(element).fontSize) * (element instanceof SVGTextElement ? (element.getScreenCTM()?.a ?? 1) : 1));
  return { overflow: document.documentElement.scrollWidth - innerWidth, smallest: sizes.reduce((a, b) => Math.min(a, b), Infinity) };
}

async function main() {
  const browser = await require(playwright).chromium.launch({
    executablePath,
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
  });
  /** @type {string[]} */
  const faults = [];

  /**
   * @param {string} name
   * @param {{ width?: number, height?: number, permissions?: string[], javaScriptEnabled?: boolean, colorScheme?: 'light' | 'dark' }} options
   */
  async function open(name, { width = 1280, height = 900, ...options } = {}) {
    const page = await browser.newPage({ viewport: { width, height }, offline: true, ...options });
    page.setDefaultTimeout(120_000);
    page.on('pageerror', (/** @type {Error} */ error) => faults.push(String(error)));
    page.on('console', (/** @type {{ type(): string, text(): string }} */ message) => message.type() === 'error' && faults.push(message.text()));
    page.on('request', (/** @type {{ url(): string }} */ request) => request.url().startsWith(home) || faults.push(`it loads ${request.url()}`));
    await page.goto(home + name);
    if (process.env.CUPEL_TEST_SCREENSHOTS) {
      const file = `${[name, width, ...Object.values(options)].join('-').replace(/\W+/g, '-')}.png`;
      await page.screenshot({ path: path.join(process.env.CUPEL_TEST_SCREENSHOTS, file), fullPage: true, clip: { x: 0, y: 0, width, height: 1800 } });
    }
    const { overflow, smallest } = await page.evaluate(measure);
    assert.ok(overflow <= 0, `${name} is ${overflow} px too wide at ${width} px`);
    assert.ok(smallest >= smallestText, `${name} has text of ${smallest} px at ${width} px`);
    return page;
  }

  try {
    for (const [name, check] of Object.entries(require(script))) {
      console.log(name);
      await check(open);
      assert.deepEqual(faults, []);
    }
  } finally {
    await browser.close();
  }
  console.log('all checked');
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
