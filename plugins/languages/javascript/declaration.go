package javascript

import "regexp"

// testDeclaration matches a test whose title is plain text, and passes over comments.
var testDeclaration = regexp.MustCompile(`(?m)^[ \t]*/\*(?s:.*?)\*/|^[ \t]*(?:it|test)\(\s*(?:'([^'\\\s][^'\\\n]*)'|"([^"\\\s][^"\\\n]*)")\s*,`)
