import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fee, receipt } from '../src/parking.js';

// No test parks for exactly 15 minutes, and cupel says so.
test('a short stay is free', () => assert.equal(fee(10), 0));

test('an hour that has begun is paid for', () => assert.equal(fee(61), 500));

test('a day has one price', () => assert.equal(fee(20 * 60), 1800));

test('the receipt has the plate and the fee', () => assert.equal(receipt('ab 12', 30), 'AB 12: 2.50'));
