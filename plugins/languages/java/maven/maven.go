// Package maven runs the tests of a Maven build.
package maven

import (
	"github.com/cupel/cupel/plugins/languages/java/internal/build"
	"github.com/cupel/cupel/plugins/languages/java/internal/junit"
)

// Runner is the runner "maven".
var Runner = junit.Runner(build.Maven)
