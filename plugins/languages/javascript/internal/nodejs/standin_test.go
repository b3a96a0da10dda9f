package nodejs

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
)

// frameworkScript notes each job, and puts its reply among the events. As a host it
// needs bash, which can open the channel.
const frameworkScript = `
desk=$1 how=$2 file=$3
work() { read -r job <"$desk/job.json"; note "$how $job"; reply >>"$desk/events.jsonl"; }
if [ "$how" = cold ]; then work; exit; fi
[ -z "$NO_HOST" ] || exit 1
[ -n "$BASH_VERSION" ] || exec bash "$0" "$@"
note host
exec 3<>"/dev/tcp/127.0.0.1/${CUPEL_CHANNEL%%:*}"
echo "$CUPEL_CHANNEL" >&3
while read -r _ <&3; do answer=clean; work; echo $answer >&3; done`

// toy is a framework whose program is that script.
func toy() *Framework {
	return &Framework{
		Name: "mocha", Default: Step{Program: "mocha"}, Helpers: fstest.MapFS{"helpers/toy.cjs": {}},
		Command: func(launch Launch) (args, env []string) {
			how := "cold"
			if launch.Warm {
				how = "warm"
			}
			return append([]string{"toy", launch.Helper(""), how}, launch.Files...), []string{"TOY=set"}
		},
	}
}

// scripted returns a project with a test script and further files, and the toy's program.
func scripted(t *testing.T, script, files string) (engine.Suite, *fixture.Tool) {
	suite := fixture.Parse(t, fmt.Sprintf("-- package.json --\n{\"scripts\": {\"test\": %q}}\n%s", script, files)).Suite()
	return suite, fixture.StandIn(t, &suite, "toy", frameworkScript)
}

// jobs returns how each job was run, and its fields that are set.
func jobs(t *testing.T, tool *fixture.Tool) []string {
	var lines []string
	for _, note := range tool.Notes() {
		line, text, _ := strings.Cut(note, " ")
		var fields map[string]any
		if json.Unmarshal([]byte(text), &fields) != nil {
			line = note
		} else if root, _ := fields["root"].(string); filepath.Base(root) != "my project" {
			t.Errorf("the job's root is %q", root)
		}
		for _, name := range strings.Fields("prefix mutant files tests skip unsafe failFast mutating trace follow") {
			if value := fields[name]; value == true {
				line += " " + name
			} else if value != nil && value != false && value != "" && value != 0.0 {
				line += fmt.Sprintf(" %s=%v", name, value)
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// events writes out a shorthand: "+a.js" enters a file and "-0" leaves it with a code,
// "ID=status" is a whole test, and "ID=" one that only starts.
func events(steps ...string) string {
	var lines []string
	for _, step := range steps {
		id, status, isTest := strings.Cut(step, "=")
		file, name, _ := strings.Cut(strings.TrimPrefix(id, "[2] "), " > ")
		switch {
		case step[0] == '{':
			lines = append(lines, step)
		case step[0] == '+':
			lines = append(lines, fmt.Sprintf(`{"event":"enter","file":%q}`, step[1:]))
		case step[0] == '-':
			lines = append(lines, fmt.Sprintf(`{"event":"leave","exitCode":%s}`, step[1:]))
		case isTest:
			lines = append(lines, fmt.Sprintf(`{"event":"start","id":%q,"name":%q,"file":%q,"line":2}`, id, name, file))
		}
		if status != "" && step[0] != '{' {
			lines = append(lines, ended(id, status))
		}
	}
	return strings.Join(lines, "\n")
}

func ended(id, status string) string {
	return fmt.Sprintf(`{"event":"end","id":%q,"status":%q,"duration":5,"error":{"code":"ERR_ASSERTION","message":"no"}}`, id, status)
}

func hits(steps int, numbers ...int) string {
	list, _ := json.Marshal(numbers)
	return fmt.Sprintf(`{"event":"hits","steps":%d,"hits":%s}`, steps, list)
}

// says is a reply of events.
func says(steps ...string) string { return fixture.Print(events(steps...)) }
