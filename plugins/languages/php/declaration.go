package php

import "regexp"

// testDeclaration matches a test method, by its name or its attribute, and passes over comments.
var testDeclaration = regexp.MustCompile(`(?m)^[ \t]*/\*(?s:.*?)\*/|^[ \t]+(?:(?:final )?public )?function (test\w*)\(|^[ \t]+#\[Test\]\s+public function (\w+)\(`)
