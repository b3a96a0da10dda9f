// A server's reporter. Jest's own keeps a timer running, so a test would never be seen to wait for nothing.
'use strict';

module.exports = class {};
