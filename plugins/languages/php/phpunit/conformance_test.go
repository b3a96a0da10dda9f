package phpunit

import (
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/conformance"
	"github.com/cupel/cupel/plugins/languages/php"
)

func TestConformance(t *testing.T) {
	conformance.Check(t, conformance.Subject{Language: php.Language, Runner: Runner, Fixture: "testdata/hazards.txtar"})
}
