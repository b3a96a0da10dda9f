package phpunit

import (
	"os"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/process"
	"github.com/cupel/cupel/engine/world"
)

// However much of the event log was written, a run that was cut short is no pass.
func FuzzPHPUnitEvents(f *testing.F) {
	f.Add([]byte(`{"event":"suite","count":2}
{"event":"start","test":{"id":"A\\BTest::testA#0","file":"/w/a.php","line":3}}
{"event":"failure","type":"error","class":"TypeError","message":"Argument #1 must be int, called in /w/a.php on line 3","trace":"/w/a.php:3\n"}
{"event":"end","seconds":0.1,"probes":[1]}
{"event":"done"}
`), "An error occurred inside PHPUnit.\n\nMessage:  x\nLocation: /w/a.php:1")
	workspace := &world.Workspace{Dir: "/w", Scratch: f.TempDir(), Snapshot: &world.Snapshot{Entries: []world.Entry{{Path: "a.php"}}}}
	l := &launcher{Suite: engine.Suite{Workspace: workspace}, root: "/w"}
	if err := os.MkdirAll(l.scratch(""), 0o700); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, events []byte, output string) {
		if err := os.WriteFile(l.scratch("events.jsonl"), events, 0o600); err != nil {
			t.Fatal(err)
		}
		log, err := l.readEvents(process.Result{ExitCode: 255, Output: output})
		if err != nil {
			return
		}
		if _, failure := log.FirstFailure(); failure == nil {
			t.Errorf("no failure in %+v", log)
		}
	})
}
