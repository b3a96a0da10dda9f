// Package mocha has moved.
//
// Deprecated: import github.com/cupel/cupel/plugins/languages/javascript/mocha.
package mocha

import "github.com/cupel/cupel/plugins/languages/javascript/mocha"

// Runner is that of the new package.
var Runner = mocha.Runner
