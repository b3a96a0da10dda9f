package mutation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/kballard/go-shellquote"
	"github.com/samber/lo"
	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/mutate"
	"github.com/cupel/cupel/plugins/internal/render/clip"
	"github.com/cupel/cupel/schema"
)

// longRun is the time from which a run is worth dividing.
const longRun = 30 * time.Minute

// A doctor collects the checks of one block.
type doctor struct {
	*block
	checks []engine.Check
}

func (d *doctor) say(topic, format string, args ...any) *engine.Check {
	d.checks = append(d.checks, engine.Check{Topic: topic, Text: fmt.Sprintf(format, args...)})
	return &d.checks[len(d.checks)-1]
}

// warn takes the lines that belong into a block, or none.
func (d *doctor) warn(topic, text, header string, lines ...string) *engine.Check {
	check := d.say(topic, "%s", text)
	if check.Problem = true; len(lines) > 0 {
		check.Fix = string(hclwrite.Format(fmt.Appendf(nil, "%s {\n%s\n}", header, strings.Join(lines, "\n"))))
	}
	return check
}

func (d *doctor) header() string { return fmt.Sprintf("mutation %q", d.call.Block.Name) }

func field(name string, values ...string) string {
	return name + " = " + string(hclwrite.TokensForValue(cty.TupleVal(lo.Map(values, func(value string, _ int) cty.Value { return cty.StringVal(value) }))).Bytes())
}

func examine(ctx context.Context, call *engine.Call) (_ []engine.Check, err error) {
	b, err := decode(call)
	if err != nil {
		return nil, err
	}
	d, began := &doctor{block: b}, time.Now()
	b.Since = ""
	found, err := b.search(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, found.Close()) }()
	if !found.HasFiles() {
		d.warn("Code", "there is no file to mutate", d.header(), field("include", "src/**")).Fatal = true
		return d.checks, nil
	}
	timing, suites := schema.Timing{}, found.Examine(ctx)
	timing.Setup = (time.Since(began) - found.Judging()).Seconds()
	for _, suite := range suites {
		d.describe(suite)
		d.judge(ctx, suite)
	}
	d.leftOut(found)
	if !slices.ContainsFunc(suites, func(suite *mutate.Examination) bool {
		return !suite.Traced && suite.Mutants > 0 || suite.Err != nil && suite.Work == 0
	}) {
		work := lo.SumBy(suites, func(suite *mutate.Examination) float64 { return suite.Work.Seconds() })
		d.estimate(timing.Estimate(work, call.Jobs), len(found.Mutants))
	}
	return d.checks, nil
}

func (d *doctor) describe(suite *mutate.Examination) {
	why := "as the policy says"
	if evidence := d.call.Evidence(suite.Test); d.Test == "" && len(evidence) > 0 {
		why = "detected by " + english.WordSeries(evidence, "and")
	}
	d.say("Suite", "%s in %q, %s", strings.TrimSpace(suite.Test.Runner+" "+shellquote.Join(suite.Test.Command...)), suite.Test.Dir, why)
	var versions []string
	for _, name := range slices.Sorted(maps.Keys(suite.Versions)) {
		versions = append(versions, name+" "+suite.Versions[name])
	}
	if len(versions) > 0 {
		d.say("Versions", "%s", strings.Join(versions, ", "))
	}
	d.say("Code", "%s in %s", english.Plural(suite.Mutants, "mutant", ""), english.Plural(suite.Files, suite.Language+" file", ""))
}

func (d *doctor) judge(ctx context.Context, suite *mutate.Examination) {
	test := `test "unit"`
	if name, named := strings.CutPrefix(d.Test, "test."); named {
		test = fmt.Sprintf("test %q", name)
	}
	red, isRed := errors.AsType[*mutate.RedBaseline](suite.Err)
	switch {
	case isRed && len(red.Tests) > 0:
		names := lo.Map(red.Tests, func(test schema.FailedTest, _ int) string { return test.Name })
		d.warn("Tests", fmt.Sprintf("%v\nFailing: %s", suite.Err, clip.List(names, 5)), d.header(), "skip_failing = true").Fatal = !d.SkipFailing
		return
	case isRed:
		d.warn("Tests", fmt.Sprintf("%v\n%s", suite.Err, red.Output), "").Fatal = true
		return
	case suite.Err != nil && ctx.Err() == nil:
		d.warn("Tests", suite.Err.Error(), "").Fatal = true
		return
	case suite.Mutants == 0:
		return
	case !suite.Traced:
		d.warn("Tests", "they had not ended in time, so the rest is unknown. Give it longer with --time.", "")
		return
	case !suite.Fast:
		d.warn("Fast path", "none: each mutant runs the whole suite", "")
		return
	case suite.Tests > 0:
		d.say("Tests", "%d pass", suite.Tests)
	}
	if suite.Unreached && suite.Fallbacks == 0 {
		d.warn("Tests", "they run none of this code. If they load a build of it, make that build a step of the test command.", "")
	}
	d.say("Fast path", "holds for %d of %d mutants", suite.Mutants-suite.Fallbacks, suite.Mutants)
	if len(suite.Broken) > 0 {
		d.warn("Fast path", "these tests fail in woven code, so each missed mutant runs them again: "+clip.List(suite.Broken, 5), test, field("mutation_unsafe", suite.Broken...))
	}
	if len(suite.Unwoven) > 0 {
		d.warn("Fast path", "these files can't be woven: "+clip.List(suite.Unwoven, 5), d.header(), field("exclude", slices.Concat(d.Exclude, suite.Unwoven)...))
	}
}

func (d *doctor) leftOut(found search) {
	for _, exits := range lo.PartitionBy(found.Exits(), func(exit schema.Exit) schema.ExitKind { return exit.Kind }) {
		places := lo.UniqMap(exits, func(exit schema.Exit, _ int) string { return cmp.Or(exit.File, exit.Name) })
		d.say("Left out", "%d %s: %s", len(exits), strings.ReplaceAll(string(exits[0].Kind), "_", " "), clip.List(places, 4))
	}
	for _, note := range slices.Concat(d.idleMutators(found), found.Notes) {
		d.warn("Note", note, "")
	}
}

// estimate prefers what the last run took to what a sample suggests.
func (d *doctor) estimate(seconds float64, mutants int) {
	source := "a sample"
	if last := d.forecastBy(d.lastRun()); last.timing != nil {
		seconds, source = last.timing.Estimate(last.mean*float64(mutants), d.call.Jobs), "the last run"
	}
	took := time.Duration(seconds * float64(time.Second))
	text := fmt.Sprintf("about %s with %s, going by %s", max(took.Round(lo.Ternary(took > 5*time.Minute, time.Minute, time.Second)), time.Second), english.Plural(d.call.Jobs, "job", ""), source)
	if took < longRun {
		d.say("Time", "%s", text)
		return
	}
	parts := int(took/longRun) + 1
	d.warn("Time", text+". Divide it, and test only the change in a pull request.", d.header(),
		`since = run.event == "pull_request" ? run.base_ref : null`,
		fmt.Sprintf("sharding {\nmutants_per_part = %d\nmax_parts = %d\n}", max(mutants/parts, 1), min(parts, engine.MaxParts)))
}
