// Package rapid has moved.
//
// Deprecated: import github.com/cupel/cupel/plugins/languages/golang/rapid.
package rapid

import "github.com/cupel/cupel/plugins/languages/golang/rapid"

// Engine is that of the new package.
var Engine = rapid.Engine
