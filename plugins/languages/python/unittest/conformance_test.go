package unittest

import (
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/conformance"
	"github.com/cupel/cupel/plugins/languages/python"
	"github.com/cupel/cupel/plugins/languages/python/internal/pyenv/pytesting"
)

func TestConformance(t *testing.T) {
	conformance.Check(t, conformance.Subject{
		Language: python.Language, Runner: Runner, Fixture: "testdata/hazards.txtar", Env: map[string]string{"VIRTUAL_ENV": pytesting.Home()},
	})
}
