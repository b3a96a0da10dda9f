package dashboard_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/cupel/cupel/plugins/internal/testkit/reporttest"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
	"github.com/cupel/cupel/plugins/reports/dashboard"
)

var (
	figures = regexp.MustCompile(`(?s)<figure>.*?</figure>`)
	ticks   = regexp.MustCompile(`<text x="-8" y="(\d+)"[^>]*>([^<]*)`)
	paths   = regexp.MustCompile(`<g class="line\d"><path d="([^"]*)"`)
	dropped = regexp.MustCompile(`class="dropped"[^>]*><title>([^<]*)`)
)

// drawn gives what a pattern finds in the charts of acme/shop: for each chart, its matches in one line.
func drawn(site *dashboard.Site, pattern *regexp.Regexp) (charts []string) {
	for _, figure := range figures.FindAllString(page(site, "acme-shop"), -1) {
		var found []string
		for _, match := range pattern.FindAllStringSubmatch(figure, -1) {
			found = append(found, strings.Join(match[1:], "="))
		}
		charts = append(charts, strings.Join(found, "; "))
	}
	return charts
}

func TestAnAxisHasRoundTicksAroundItsValues(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		score, logicScore float64
		want              string
	}{
		{80.5, 80.5, "150=79%; 75=80%; 0=81%"},
		{80, 84, "150=79%; 125=80%; 100=81%; 75=82%; 50=83%; 25=84%; 0=85%"},
		{80.5, 85.5, "150=80%; 100=82%; 50=84%; 0=86%"},
		{80.5, 88.5, "150=80%; 120=82%; 90=84%; 60=86%; 30=88%; 0=90%"},
		{80.5, 89, "150=80%; 75=85%; 0=90%"},
		{5, 55, "150=0%; 100=20%; 50=40%; 0=60%"},
		{71, 83, "150=70%; 100=75%; 50=80%; 0=85%"},
		{61, 88, "150=60%; 100=70%; 50=80%; 0=90%"},
		{0, 100, "150=0%; 75=50%; 0=100%"},
		{100, 100, "150=98%; 75=99%; 0=100%"},
		{0, 0, "150=0%; 0=1%"},
	} {
		a := newArchive(t)
		a.add("acme/shop", "v1", reporttest.Code(reporttest.Scored(test.score, test.logicScore)))
		testcheck.Equal(t, drawn(a.draw(), ticks)[0], test.want)
	}
}

func TestCountsHaveNoCeilingAndOneRunStandsInTheMiddle(t *testing.T) {
	t.Parallel()
	a, stage := newArchive(t), reporttest.Scored(75, 75)
	stage.Mutation().Detected, stage.Mutation().Survived, stage.Mutation().Uncovered = 1250, 500, 1000
	a.add("acme/shop", "v1", reporttest.Code(stage))
	site := a.draw()
	testcheck.Equal(t, drawn(site, ticks)[1], "150=1,000; 113=1,500; 75=2,000; 38=2,500; 0=3,000")
	testcheck.Equal(t, drawn(site, paths)[1], "M240 131; M240 19")
}

func TestALineFollowsTimeAndBreaksWhereTheMethodChanged(t *testing.T) {
	t.Parallel()
	a := newArchive(t)
	add := func(score float64, logicScore *float64, method string) {
		stage := reporttest.Scored(score, 0)
		stage.Mutation().LogicScore, stage.Mutation().Method = logicScore, method
		a.add("acme/shop", "v1", reporttest.Code(stage))
	}
	add(50, nil, "")
	add(0, new(100.0), "")
	a.week += 3
	add(100, new(50.0), "mutmut")
	add(100, new(100.0), "mutmut")
	site := a.draw()
	testcheck.Equal(t, drawn(site, paths)[0], "M0 75L80 150M400 0L480 0; M80 0M400 75L480 0")
	testcheck.Equal(t, drawn(site, dropped)[0], "2026-01-17: Score 0.0%; Logic score 100.0%")
}
