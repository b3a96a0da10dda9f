// Package fastcheck has moved.
//
// Deprecated: import github.com/cupel/cupel/plugins/languages/javascript/fastcheck.
package fastcheck

import "github.com/cupel/cupel/plugins/languages/javascript/fastcheck"

// Engine is that of the new package.
var Engine = fastcheck.Engine
