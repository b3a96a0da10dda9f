import assert from "node:assert/strict";
import test from "node:test";

import { getsDiscount } from "../src/discount.js";
import { isLate } from "../src/fee.js";

test("an invoice is late after a week", () => {
  assert.equal(isLate(1), false);
  assert.equal(isLate(7), true);
  assert.equal(isLate(30), true);
});

test("ten seats get a discount", () => {
  assert.equal(getsDiscount(2), false);
  assert.equal(getsDiscount(10), true);
  assert.equal(getsDiscount(50), true);
});
