package engine

import (
	"strings"
	"testing"

	"github.com/cupel/cupel/schema"
)

func TestAStageThatNamesNoTestTakesThePolicysBlocks(t *testing.T) {
	const first, second = "test \"z\" { runner = \"rose\" }\n", "test \"a\" { runner = \"ruby\" }\n"
	for _, test := range []struct{ policy, suites, unused string }{
		{"", "ruby@. navy@.", ""},
		{first, "rose@. navy@.", ""},
		{first + second, "rose@. navy@.", "test.a"},
		{first + second + `gauge "other" { test = test.z }`, "ruby@. navy@.", ""},
		{`test "a" { runner = "shell" }`, "shell@.", ""},
		{`test "a" { dir = "api" }`, "rose@api navy@.", ""},
		{"world \"w\" {}\nvariable \"v\" { default = 1 }", "ruby@. navy@.", "world.w var.v"},
		{"world \"w\" {}\nvariable \"v\" { default = true }\ngauge \"o\" { world = var.v ? null : world.w }", "ruby@. navy@.", ""},
	} {
		r := newRig(t, "gauge \"g\" {}\n"+test.policy)
		r.write(map[string]string{"ruby": "", "navy": "", "api/rose": ""})
		session := r.session(Options{})
		tests, err := (&Call{session, session.Policy.Block("gauge.g")}).Tests("")
		r.must(err)
		var suites, unused []string
		for _, test := range tests {
			suites = append(suites, test.Runner+"@"+test.Dir)
		}
		for _, warning := range session.Plugins.Unused(session.Policy, "policy.hcl") {
			unused = append(unused, strings.TrimPrefix(warning.Summary, "Nothing uses "))
		}
		r.equal([]string{test.suites, test.unused}, []string{strings.Join(suites, " "), strings.Join(unused, " ")})
	}
}

func TestALockedStageTakesNoOpenTestBlock(t *testing.T) {
	session := newRig(t, `test "a" { runner = "shell" }`).session(Options{})
	if blocks := (&Call{session, &schema.Block{Locked: true}}).DefaultTests(); len(blocks) > 0 {
		t.Errorf("it takes %s", blocks[0].Address)
	}
}
