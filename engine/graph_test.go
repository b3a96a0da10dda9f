package engine

import (
	"testing"

	"github.com/cupel/cupel/schema"
)

func (r *rig) graph(options Options, addresses ...string) *Graph {
	r.Helper()
	graph, err := r.session(options).Compile(r.Context(), addresses)
	r.must(err)
	return graph
}

func TestTheGraphHasEachStepOnceAfterThoseItNeeds(t *testing.T) {
	r := newRig(t, `
		world "one" {}
		world "two" {}
		test "unit" { env = { KIND = world.two.source } }
		gauge "a" {
			world = world.one
			test  = test.unit
			tasks = ["x", "y"]
		}
		gauge "b" {
			world      = world.one
			depends_on = [gauge.a]
		}
		gauge "off" {
			when  = false
			world = world.one
		}
		verdict "check" "b" { holds = gauge.b.reading > 0 && world.one.source != "" }
		verdict "check" "off" { holds = gauge.off.reading > 0 }
		verdict "check" "free" { holds = true }
		verdict "memory" "off" { of = gauge.off }
		report "file" "first" { when = false }
		report "file" "second" { depends_on = [report.file.first, gauge.off, gauge.a] }`)
	measuring := []string{"gauge.a", "gauge.b", "gauge.off", "verdict.check.b", "verdict.check.free", "verdict.check.off", "verdict.memory.off"}
	worlds := []string{"world.one", "world.two"}
	r.equal([]Step{
		{Address: "world.one", Sort: WorldStep},
		{Address: "world.two", Sort: WorldStep},
		{Address: "gauge.a/x", Sort: TaskStep, Needs: worlds},
		{Address: "gauge.a/y", Sort: TaskStep, Needs: worlds},
		{Address: "gauge.a", Sort: StageStep, Needs: worlds, After: []string{"gauge.a/x", "gauge.a/y"}},
		{Address: "gauge.b", Sort: StageStep, Needs: []string{"gauge.a", "world.one"}},
		{Address: "gauge.off", Sort: StageStep, Skip: "its `when` is false"},
		{Address: "verdict.check.b", Sort: VerdictStep, Needs: []string{"gauge.b", "world.one"}},
		{Address: "verdict.check.off", Sort: VerdictStep, Needs: []string{"gauge.off"}, Skip: "gauge.off did not run"},
		{Address: "verdict.check.free", Sort: VerdictStep, After: measuring[:3]},
		{Address: "verdict.memory.off", Sort: VerdictStep, After: []string{"gauge.off"}},
		{Address: "report.file.first", Sort: ReportStep, After: measuring, Skip: "its `when` is false"},
		{Address: "report.file.second", Sort: ReportStep, After: append(append(measuring[:3:3], "report.file.first"), measuring[3:]...)},
	}, r.graph(Options{}).Steps)
}

func TestTheGraphHasNoEdgeToWhatWasLeftOut(t *testing.T) {
	r := newRig(t, `
		world "unused" {}
		gauge "a" {}
		gauge "b" {}
		verdict "check" "a" { holds = gauge.a.reading > 0 && world.unused.source != "" }
		report "file" "b" {
			when       = false
			depends_on = [gauge.b]
		}`)
	r.equal([]Step{
		{Address: "gauge.a", Sort: StageStep},
		{Address: "verdict.check.a", Sort: VerdictStep, Needs: []string{"gauge.a"}},
		{Address: "report.file.b", Sort: ReportStep, After: []string{"gauge.a", "verdict.check.a"}, Skip: "its `when` is false"},
	}, r.graph(Options{}, "gauge.a").Steps)
}

func TestAReportSendsOnlyWhereItWasAskedTo(t *testing.T) {
	r := newRig(t, "gauge \"a\" {}\nreport \"post\" \"chat\" {}")
	r.equal("it sends only in CI or with --publish", r.graph(Options{}).Steps[1].Skip)
	for _, options := range []Options{{Publish: true}, {DryRun: true}, {Run: schema.Run{CI: "some"}}} {
		r.equal("", r.graph(options).Steps[1].Skip)
	}
}

func TestLaterPartsRunOnlyWhatCanBeDivided(t *testing.T) {
	r := newRig(t, "gauge \"a\" {}\ngauge \"off\" { when = false }\ntally \"a\" {}\nreport \"file\" \"log\" {}")
	for index, skip := range map[int]string{1: "", 2: "it runs in the first part"} {
		r.equal([]Step{
			{Address: "gauge.a", Sort: StageStep, Skip: skip},
			{Address: "gauge.off", Sort: StageStep, Skip: "its `when` is false"},
			{Address: "tally.a", Sort: StageStep},
		}, r.graph(Options{Part: &schema.Part{Index: index, Count: 2}}).Steps)
	}
}

func TestMermaidKeepsAddressesAsText(t *testing.T) {
	graph := &Graph{Steps: []Step{
		{Address: "a"}, {Address: "b[\"<#`\n>\"]", Skip: "no"}, {Address: "c", Needs: []string{"b[\"<#`\n>\"]", "a"}}, {Address: "d", After: []string{"c", "a"}},
	}}
	newRig(t, "").equal(`flowchart LR
  n0["a"]
  n1["b[#quot;#lt;#35;#96; #gt;#quot;] (skipped)"]
  n2["c"]
  n1 --> n2
  n0 --> n2
  n3["d"]
  n2 -.-> n3
  n0 -.-> n3
`, graph.Mermaid())
}
