// Package jest has moved.
//
// Deprecated: import github.com/cupel/cupel/plugins/languages/javascript/jest.
package jest

import "github.com/cupel/cupel/plugins/languages/javascript/jest"

// Runner is that of the new package.
var Runner = jest.Runner
