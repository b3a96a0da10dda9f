import assert from "node:assert/strict";
import test from "node:test";

import { discounted } from "../src/discount.js";
import { lateFee } from "../src/fee.js";

test("a late fee starts after a week", () => {
  assert.equal(lateFee(5000, 1), 0);
  assert.equal(lateFee(5000, 7), 100);
  assert.equal(lateFee(5000, 30), 100);
});

test("ten seats get a discount", () => {
  assert.equal(discounted(9000, 2), 9000);
  assert.equal(discounted(9000, 10), 8500);
  assert.equal(discounted(9000, 50), 8500);
});
