package maven

import (
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/cases"
	"github.com/cupel/cupel/plugins/internal/testkit/conformance"
	"github.com/cupel/cupel/plugins/languages/java"
)

func TestConformance(t *testing.T) {
	conformance.Check(t, conformance.Subject{
		Language: java.Language, Runner: Runner, Fixture: "testdata/hazards.txtar", Command: []string{cases.Tool("java/bin/mvn"), "test"},
		Except: map[string]string{"link": "Maven gives a module the classes of its siblings, and installs no link to them"},
	})
}
