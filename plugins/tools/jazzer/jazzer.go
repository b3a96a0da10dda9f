// Package jazzer has moved.
//
// Deprecated: import github.com/cupel/cupel/plugins/languages/javascript/jazzer.
package jazzer

import "github.com/cupel/cupel/plugins/languages/javascript/jazzer"

// Engine is that of the new package.
var Engine = jazzer.Engine
