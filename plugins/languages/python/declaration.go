package python

import "regexp"

// testDeclaration matches a test function or method, and passes over long strings and fixtures.
var testDeclaration = regexp.MustCompile(`(?m)"""(?s:.*?)"""|^[ \t]*@[\w.]*fixture\b(?s:.*?)\bdef |^(?:async )?def (test\w*)\(|^(?: {1,4}|\t)(?:async )?def (test\w*)\(\s*self\b`)
