package cargo

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

func TestCommandsAreTakenApart(t *testing.T) {
	words := strings.Fields
	for line, want := range map[string]Command{
		"cargo +beta test -q -pcart --locked -F a,b adds -- --skip slow --nocapture --include-ignored": {
			Cargo: words("cargo +beta"), Global: words("--locked"), Packages: words("--package=cart --features=a,b"),
			Filters: words("--skip=slow adds"), Harness: words("--include-ignored"), Docs: true,
		},
		"cargo nextest run --profile ci --cargo-profile quick --lib": {Cargo: words("cargo"), Packages: words("--profile=quick"), Targets: words("--lib"), Apart: true},
	} {
		got, err := Parse(words(line))
		testcheck.Must(t, err)
		fixture.Equal(t, got, want)
	}
	for _, line := range []string{"make test", "cargo", "cargo miri test", "cargo nextest run -E all()"} {
		_, err := Parse(words(line))
		fixture.Refused(t, err, "The `command` runner takes any command")
	}
}
