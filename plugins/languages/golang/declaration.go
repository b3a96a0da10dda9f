package golang

import "regexp"

// testDeclaration matches a test function, and passes over comments and raw strings.
var testDeclaration = regexp.MustCompile(`(?m)^/\*(?s:.*?)\*/|[ (]\x60[^\x60]*\x60|^func (Test[^a-z\s(]\w*)\(\w+ \*testing\.T\)`)
