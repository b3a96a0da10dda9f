package command

import (
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/conformance"
	"github.com/cupel/cupel/plugins/languages/php"
)

// Each mutant runs the whole command, and PHPUnit is the quickest to start.
func TestConformance(t *testing.T) {
	conformance.Check(t, conformance.Subject{
		Language: php.Language, Runner: Runner, Fixture: "../../languages/php/phpunit/testdata/hazards.txtar",
		Command: []string{"phpunit", "--log-junit", "junit.xml", "tests"}, JUnit: "junit.xml",
		Except: map[string]string{
			"endless": "a command counts no steps, so an endless loop is a hang",
		},
	})
}
