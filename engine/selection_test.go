package engine

import (
	"testing"

	"github.com/cupel/cupel/schema"
)

const twoGauges = `
	gauge "a" { value = 1 }
	gauge "b" { does = "find" }
	verdict "check" "a" { holds = gauge.a.reading > 0 }
	report "file" "a" { depends_on = [verdict.check.a] }
	report "post" "all" {}
	trigger "nightly" {
		schedule = "0 2 * * *"
		run      = [gauge.b]
	}`

func TestAddressesAndTriggersChooseStages(t *testing.T) {
	r := newRig(t, twoGauges)
	r.expect(r.run(Options{}, "gauge.a"), 0, "gauge.a passed", "verdict.check.a passed", "report.file.a passed", "report.post.all skipped")
	r.expect(r.run(Options{Run: schema.Run{Trigger: "nightly", CI: "some"}}), 1,
		"gauge.b failed", "verdict.check.a skipped", "report.file.a skipped", "report.post.all passed")
}

func TestAnAddressNamesATypeABlockAnInstanceOrWhatAVerdictReads(t *testing.T) {
	r := newRig(t, `
		gauge "a" { for_each = ["x", "y"] }
		gauge "ab" {}
		tally "base" {}
		tally "top" { depends_on = [tally.base] }
		verdict "check" "top" { depends_on = [tally.top, gauge.ab] }`)
	session := r.session(Options{Run: schema.Run{Trigger: schema.Manual}})
	for address, want := range map[string]string{
		"gauge":             `gauge.a["x"], gauge.a["y"], gauge.ab`,
		"gauge.a":           `gauge.a["x"], gauge.a["y"]`,
		`gauge.a["y"]`:      `gauge.a["y"]`,
		"tally.top":         "tally.base, tally.top",
		"verdict.check.top": "gauge.ab, tally.base, tally.top",
	} {
		blocks, err := session.Selected([]string{address})
		r.must(err)
		r.equal(want, listed(blocks))
	}
	all, err := session.Selected(nil)
	r.must(err)
	r.equal(5, len(all))
}

func TestAWrongChoiceListsTheRightOnes(t *testing.T) {
	for _, test := range []struct {
		policy, trigger string
		addresses       []string
		want            string
	}{
		{twoGauges, "", []string{"gauge.a", "gauge.c"}, `no stage "gauge.c"; it has gauge.a, gauge.b`},
		{twoGauges, "", []string{"gau"}, `no stage "gau"`},
		{twoGauges, "", []string{"trigger.nightly"}, `no stage "trigger.nightly"`},
		{twoGauges, "", []string{"report.post.all"}, `no stage "report.post.all"`},
		{twoGauges + "\nworld \"w\" {}", "weekly", nil, `no trigger "weekly"; it has trigger.nightly`},
		{`gauge "a" {}`, "weekly", nil, "it has none"},
		{`world "w" {}`, "", nil, "no stage to run"},
	} {
		r := newRig(t, test.policy)
		session := r.session(Options{Run: schema.Run{Trigger: test.trigger}})
		_, err := session.Execute(t.Context(), test.addresses)
		r.refusesUsage(err, test.want)
		_, err = session.Compile(t.Context(), test.addresses)
		r.refusesUsage(err, test.want)
	}
}
