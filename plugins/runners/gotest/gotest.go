// Package gotest has moved.
//
// Deprecated: import github.com/cupel/cupel/plugins/languages/golang/gotest.
package gotest

import "github.com/cupel/cupel/plugins/languages/golang/gotest"

// Runner is that of the new package.
var Runner = gotest.Runner
