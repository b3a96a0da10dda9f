package engine

import (
	"context"
	"testing"

	"github.com/cupel/cupel/schema"
)

func TestAPanicIsTheErrorOfItsOwnStep(t *testing.T) {
	r := newRig(t, `
		gauge "good" { value = 1 }
		bomb "plan" {}
		bomb "work" {}
		verdict "bomb" "v" {}
		report "bomb" "r" {}
		report "file" "kept" {}`)
	r.extra = []Plugin{
		&Stage{Kind: schema.Kind{Type: "bomb"}, Plan: func(_ context.Context, call *Call) (*Work, error) {
			if call.Block.Name == "plan" {
				panic("in the plan")
			}
			return &Work{Finish: func(context.Context) (Outcome, error) { panic("at work") }}, nil
		}},
		&Verdict{Kind: schema.Kind{Name: "bomb"}, Judge: func(context.Context, *Call, *Results) (schema.Verdict, error) { panic("judging") }},
		&Report{Kind: schema.Kind{Name: "bomb"}, Write: func(context.Context, *Call, *Results) (map[string][]byte, error) { panic("writing") }},
	}
	results := r.run(Options{})
	for address, cause := range map[string]string{"bomb.plan": "in the plan", "bomb.work": "at work", "verdict.bomb.v": "judging", "report.bomb.r": "writing"} {
		r.because(results, address, "panic: "+cause)
	}
	r.equal([]string{"good"}, results.Names("gauge"))
	r.equal(ExitUnmeasured, results.ExitCode())
	if r.contents(results.Dir)["kept"] == "" {
		t.Error("the other report did not run")
	}
}
