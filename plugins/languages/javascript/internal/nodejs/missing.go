package nodejs

import "github.com/cupel/cupel/plugins/internal/testoutput/missing"

// MissingName is the ecosystem's.
var MissingName = missing.Phrases("",
	`([\w$]+)\)? is not (?:a function|a constructor|defined)`,
	`Cannot find (?:module|package) '(?:[^']*/)?([^'./]*)`,
	`does not provide an export named '([\w$]+)'`,
)
