import assert from "node:assert/strict";
import { test } from "node:test";

import fc from "fast-check";

import { split } from "../bill.js";

test("the shares add up", () => {
  fc.assert(
    fc.property(fc.nat(1_000_000), fc.integer({ min: 1, max: 20 }), (cents, people) => {
      const sum = split(cents, people).reduce((a, b) => a + b);
      assert.equal(sum, cents);
    }),
  );
});
