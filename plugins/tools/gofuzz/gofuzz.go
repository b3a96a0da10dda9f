// Package gofuzz has moved.
//
// Deprecated: import github.com/cupel/cupel/plugins/languages/golang/gofuzz.
package gofuzz

import "github.com/cupel/cupel/plugins/languages/golang/gofuzz"

// Engine is that of the new package.
var Engine = gofuzz.Engine
