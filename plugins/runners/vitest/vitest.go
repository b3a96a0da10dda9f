// Package vitest has moved.
//
// Deprecated: import github.com/cupel/cupel/plugins/languages/javascript/vitest.
package vitest

import "github.com/cupel/cupel/plugins/languages/javascript/vitest"

// Runner is that of the new package.
var Runner = vitest.Runner
