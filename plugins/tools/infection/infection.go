// Package infection has moved.
//
// Deprecated: import github.com/cupel/cupel/plugins/languages/php/infection.
package infection

import "github.com/cupel/cupel/plugins/languages/php/infection"

// Tool is that of the new package.
var Tool = infection.Tool
