package cargotest

import (
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/conformance"
	"github.com/cupel/cupel/plugins/languages/rust"
)

func TestConformance(t *testing.T) {
	conformance.Check(t, conformance.Subject{
		Language: rust.Language, Runner: Runner, Fixture: "testdata/hazards.txtar",
		Except: map[string]string{"link": "cargo installs no link to the project, and a manifest's paths are relative"},
	})
}
