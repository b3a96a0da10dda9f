// Package atheris has moved.
//
// Deprecated: import github.com/cupel/cupel/plugins/languages/python/atheris.
package atheris

import "github.com/cupel/cupel/plugins/languages/python/atheris"

// Engine is that of the new package.
var Engine = atheris.Engine
