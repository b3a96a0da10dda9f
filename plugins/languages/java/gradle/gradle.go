// Package gradle runs the tests of a Gradle build.
package gradle

import (
	"github.com/cupel/cupel/plugins/languages/java/internal/build"
	"github.com/cupel/cupel/plugins/languages/java/internal/junit"
)

// Runner is the runner "gradle".
var Runner = junit.Runner(build.Gradle)
