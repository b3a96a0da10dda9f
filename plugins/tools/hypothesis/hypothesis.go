// Package hypothesis has moved.
//
// Deprecated: import github.com/cupel/cupel/plugins/languages/python/hypothesis.
package hypothesis

import "github.com/cupel/cupel/plugins/languages/python/hypothesis"

// Engine is that of the new package.
var Engine = hypothesis.Engine
