// Package mutmut has moved.
//
// Deprecated: import github.com/cupel/cupel/plugins/languages/python/mutmut.
package mutmut

import "github.com/cupel/cupel/plugins/languages/python/mutmut"

// Tool is that of the new package.
var Tool = mutmut.Tool
