import assert from 'node:assert/strict';
import { test } from 'node:test';
import { neighbours } from '../src/pager.js';

test('a middle page has both neighbours', () => assert.deepEqual(neighbours(2, 3), { previous: 1, next: 3 }));

// No test looks at the last page, and cupel says so.
test('the first page has none before it', () => assert.deepEqual(neighbours(1, 3), { previous: null, next: 2 }));
