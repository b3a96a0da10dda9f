package badge_test

import (
	"errors"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/reports/badge"
	"github.com/cupel/cupel/schema"
)

func draw(t *testing.T, fields string, stage reporttest.Stage) reporttest.Run {
	return reporttest.Case{
		Policy: "report \"badge\" \"b\" {\nof = mutation.code\n" + fields + "\n}", Plugins: []engine.Plugin{badge.Report}, Stages: reporttest.Code(stage),
	}.Execute(t)
}

func TestThePictureShowsTheChosenScore(t *testing.T) {
	t.Parallel()
	picture := draw(t, "score = \"logic_score\"\nlabel = \"<b> & é\"", reporttest.Scored(70, 91.25)).File("badge.svg")
	reporttest.Contains(t, reporttest.Pipe(t, picture, "xmllint", "--nonet", "--xpath", "normalize-space(/)", "-"), "<b> & é 91.25%")
}

func TestOnlyACompleteScoreHasAColour(t *testing.T) {
	t.Parallel()
	partial := reporttest.Scored(99, 99)
	partial.Mutation().Complete = false
	for want, stage := range map[string]reporttest.Stage{
		`{"schemaVersion":1,"label":"mutation score","message":"80.0%","color":"#2a7d3a"}`: reporttest.Scored(80, 0),
		`"79.9%","color":"#9a6700"`:           reporttest.Scored(79.9, 0),
		`"60.0%","color":"#9a6700"`:           reporttest.Scored(60, 0),
		`"59.9%","color":"#c02c38"`:           reporttest.Scored(59.9, 0),
		`"99.0% (partial)","color":"#6e7781"`: partial,
		`"not measured","color":"#6e7781"`:    reporttest.Red(),
		`"not measured"`:                      {Err: errors.New("no tests")},
	} {
		reporttest.Contains(t, draw(t, `path = "badge.json"`, stage).File("badge.json"), want)
	}
}

func TestThePictureIsTwoHalvesThatFitTheirTexts(t *testing.T) {
	t.Parallel()
	reporttest.Golden(t, "total.svg", draw(t, `score = "total_score"`, reporttest.Shop()).File("badge.svg"))
}

func TestADamagedResultHasNoBadge(t *testing.T) {
	t.Parallel()
	draw(t, "", reporttest.Damaged("mutation.code")["mutation.code"]).Ended("report.badge.b", schema.StepErrored, "damaged")
}
