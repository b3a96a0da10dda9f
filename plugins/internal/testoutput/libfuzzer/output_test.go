package libfuzzer

import (
	"flag"
	"testing"

	"pgregory.net/rapid"

	"github.com/cupel/cupel/plugins/internal/testoutput/lines"
)

func init() { _ = flag.Set("rapid.seed", "1") }

const recorded = "INFO: Seed: 937308104\r\n" +
	"#1024\tpulse  cov: 2 ft: 2 corp: 1/1b exec/s: 512 rss: 40Mb\n" +
	"#1100\tINITED cov: 3 ft: 3 corp: 1/1b exec/s: 0 rss: 156Mb\n" +
	"the target's own output#1300\tNEW    cov: 5 ft: 5 corp: 3/4b lim: 6 exec/s: 0 rss: 161Mb\n" +
	"stat::number_of_executed_units: 17932\n"

func TestStatisticsDoNotDependOnHowOutputArrives(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		var run attempt
		writer := lines.Writer{Each: run.read}
		for rest := []byte(recorded); len(rest) > 0; {
			size := rapid.IntRange(1, len(rest)).Draw(t, "size")
			_, _ = writer.Write(rest[:size])
			rest = rest[size:]
		}
		if !run.started || run.Runs != 17932 || run.StartCoverage != 3 || run.Coverage != 5 {
			t.Errorf("got %+v", run)
		}
	})
}

func FuzzLibFuzzerOutput(f *testing.F) {
	f.Add([]byte(recorded))
	f.Fuzz(func(t *testing.T, output []byte) {
		var run attempt
		_, _ = (&lines.Writer{Each: run.read}).Write(output)
		if run.Runs < 0 || run.StartCoverage > run.Coverage {
			t.Errorf("got %+v", run)
		}
	})
}
