// Package node has moved.
//
// Deprecated: import github.com/cupel/cupel/plugins/languages/javascript/node.
package node

import "github.com/cupel/cupel/plugins/languages/javascript/node"

// Runner is that of the new package.
var Runner = node.Runner
