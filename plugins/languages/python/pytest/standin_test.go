package pytest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/internal/worker/warm"
)

type list = []string

// pytestScript notes each request, with a server's trial, and puts its reply among the events.
const pytestScript = `
read -r request <"$CUPEL_PYTEST_REQUEST"
case $request in
*'"role":"started"'* | *'"role":"configured"'* | *'"role":"collected"'*)
	[ ! -e "$tool.deaf" ] || exit
	echo '{"ready": true}'
	while read -r trial; do
		note "[$request, $trial]"; code=0
		{ reply; echo "{\"Exit\": {\"ExitCode\": $code}}"; } >>"$CUPEL_PYTEST_EVENTS"
		echo '{}'
	done;;
*)
	note "[$request, {\"detail\": \"$CUPEL_PYTHON_TRIAL\"}]"
	{ echo '{"Loaded": true}'; reply; } >>"$CUPEL_PYTEST_EVENTS";;
esac`

// scripted returns a project whose pytest is that script.
func scripted(t *testing.T, archive string) (engine.Suite, *fixture.Tool) {
	suite := fixture.Parse(t, archive).Suite("pytest")
	suite.Environ = append(suite.Environ, "VIRTUAL_ENV=", "PYTEST_PLUGINS=", "PYTHONHASHSEED=")
	return suite, fixture.StandIn(t, &suite, "pytest", pytestScript)
}

type call struct {
	request
	trial warm.Request
}

func calls(t *testing.T, tool *fixture.Tool) []call {
	var all []call
	for _, note := range tool.Notes() {
		var c call
		testcheck.Must(t, json.Unmarshal([]byte(note), &[]any{&c.request, &c.trial}))
		all = append(all, c)
	}
	return all
}

// trials gives each call's role, mutant and tests, and says which were watched or ran without pytest's hooks.
func trials(t *testing.T, tool *fixture.Tool) []string {
	var lines []string
	for _, c := range calls(t, tool) {
		line := fmt.Sprint(c.Role, " ", c.trial.Mutant, " ", c.trial.Tests)
		if mode, isProcess := c.trial.Detail.(string); isProcess {
			line = fmt.Sprint(c.Role, " ", mode, " ", c.Tests)
		}
		if c.trial.Probe {
			line += " watched"
		}
		if c.trial.Detail == true {
			line += " direct"
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

// events writes out a shorthand: "ID=status" is a whole test, and "ID=" one that only starts.
func events(steps ...string) []string {
	var lines []string
	for _, step := range steps {
		id, status, isTest := strings.Cut(step, "=")
		if !isTest {
			lines = append(lines, step)
			continue
		}
		if lines = append(lines, fmt.Sprintf(`{"Started": {"ID": %q}}`, id)); status != "" {
			lines = append(lines, fmt.Sprintf(`{"Ended": {"Status": %q}}`, status))
		}
	}
	return lines
}

// says is a reply of events.
func says(steps ...string) string { return fixture.Print(events(steps...)...) }
