package summary_test

import (
	"regexp"
	"testing"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/fuzz"
	"github.com/cupel/cupel/plugins/mutation"
	"github.com/cupel/cupel/plugins/property"
	"github.com/cupel/cupel/plugins/prove"
	"github.com/cupel/cupel/plugins/reports/dashboard"
	"github.com/cupel/cupel/plugins/summary"
)

var controlsALog = regexp.MustCompile(`(?m)[\x00\x1b]|^\s*::`)

// A stored result comes from another job. Whatever it holds is refused, or shown as text.
func FuzzStoredResult(f *testing.F) {
	for _, rest := range []string{
		`"steps":[{"address":"a","status":"errored","reason":"\u001b\n::a"}],"verdicts":{"drop.a":{"status":"warn","message":"\u001b","state":{"before":{"score":9},"last":{"score":1}}}}`,
		`"verdicts":{"a":{"status":"\u001b"},"b":{}}`,
		`"mutation":{"a":{"complete":true,"score":50,"mutants":2,"notes":["\u001b"],"functions":[{"file":"a","name":"\u001b","logic_survivors":1}],"baseline_failure":{"tests":[{"name":"\u001b"}],"output":"::a"}}}`,
		`"prove":{"a":{"verdict":"\u001b","reason":"\n::a","subjects":[{"name":"\u001b","reason":"\u001b"}]}}`,
		`"fuzz":{"a":{"findings":[{"target":"\u001b","kind":"\u001b","input_base64":"Gw==","replay":"\u001b","output":"::a"}],"targets":[{"name":"\u001b","status":"\u001b","unconfirmed":{}}],"incomplete":["::a"]}}`,
		`"property":{"a":{"seed":"\u001b","repeat":"\u001b","failures":[{"test":"::a","example":"::a","error":"\u001b"}],"incomplete":["::a"]}}`,
	} {
		f.Add([]byte(`{"format":1,"run":{"started":"2026-01-02T03:04:05Z"},` + rest + `}`))
	}
	plugins := &engine.Registry{Stages: []*engine.Stage{mutation.Stage, prove.Stage, fuzz.Stage(), property.Stage()}}
	f.Fuzz(func(t *testing.T, stored []byte) {
		files := afero.NewMemMapFs()
		if err := afero.WriteFile(files, "out/"+engine.ResultFile, stored, 0o600); err != nil {
			t.Fatal(err)
		}
		_, _ = dashboard.Draw(files, []string{"out"})
		results, err := engine.ReadResults(files, "out")
		if err != nil {
			return
		}
		text, _ := summary.Console(plugins, results, false)
		if controlsALog.MatchString(text) {
			t.Errorf("the log would have %q", text)
		}
		_, _ = summary.Markdown(plugins, results)
	})
}
