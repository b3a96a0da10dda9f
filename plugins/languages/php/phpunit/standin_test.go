package phpunit

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

type list = []string

// phpunitScript notes each request, and puts its reply in the journal. A server has loaded
// src/boot.php, and at the suite src/early.php too. It notes the form in which it finds that.
const phpunitScript = `
helper=${2%/*} from=process
case $* in *--stop-on-failure*) fast=' fast';; esac
read -r request <"$helper/request.json"
work() { note "$from$fast|$request"; reply >>"$helper/journal.jsonl"; }
case $request in
*'"forkAt":""'*) work; exit;;
*'"forkAt":"suite"'*) from=suite early=", \"$PWD/src/early.php\"";;
*) from=bootstrap;;
esac
read -r source <src/early.php
case $source in *CUPEL_MUTANT*) from="switched $from";; *runtime.php*) from="traced $from";; esac
note "serve $from|{}"
eval "$AT_START"
echo "{\"Files\": [\"/outside.php\", \"$PWD/src/boot.php\"$early]}" >&4
while read -r _ <&3; do read -r request <"$helper/request.json"; code=0; work; echo "{\"Exit\": $code}" >&4; done`

// requests gives where each one ran, and some of its fields if they are set.
func requests(t *testing.T, tool *fixture.Tool) list {
	var lines list
	for _, note := range tool.Notes() {
		line, text, _ := strings.Cut(note, "|")
		var fields map[string]any
		testcheck.Must(t, json.Unmarshal([]byte(text), &fields))
		for _, name := range strings.Fields("switchOn file tests except unsafe mutating quiet") {
			value, given := fields[name]
			if text := fmt.Sprint(value); value == true {
				line += " " + name
			} else if given && text != "false" && text != "" && text != "0" && text != "[]" {
				line += " " + name + "=" + text
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// events writes out a shorthand: a number starts a suite of so many tests, "ID=status"
// is a whole test, "ID=" one that only starts, and a word an event with no fields.
func events(steps ...string) list {
	var lines list
	for _, step := range steps {
		id, status, isTest := strings.Cut(step, "=")
		switch {
		case step[0] == '{':
			lines = append(lines, step)
		case step[0] <= '9':
			lines = append(lines, `{"event":"suite","count":`+step+`}`)
		case !isTest:
			lines = append(lines, `{"event":"`+step+`"}`)
		default:
			lines = append(lines, fmt.Sprintf(`{"event":"start","test":{"id":%q}}`, id))
		}
		if status == "failed" {
			lines = append(lines, assertion)
		}
		if status != "" {
			lines = append(lines, `{"event":"end"}`)
		}
	}
	return lines
}

const (
	assertion  = `{"event":"failure","type":"assertion","message":"no"}`
	parseError = `{"event":"failure","type":"error","class":"ParseError","message":"bad","trace":"ROOT/src/late.php:2\n"}`
)

// says is a reply of events.
func says(suite engine.Suite, steps ...string) string {
	return fixture.Print(strings.ReplaceAll(strings.Join(events(steps...), "\n"), "ROOT", suite.Path()))
}
