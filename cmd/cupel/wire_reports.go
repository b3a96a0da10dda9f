package main

import (
	"github.com/cupel/cupel/plugins/reports/badge"
	execreport "github.com/cupel/cupel/plugins/reports/exec"
	"github.com/cupel/cupel/plugins/reports/github"
	"github.com/cupel/cupel/plugins/reports/gitlab"
	"github.com/cupel/cupel/plugins/reports/junit"
	"github.com/cupel/cupel/plugins/reports/sarif"
	"github.com/cupel/cupel/plugins/verdicts/assert"
	"github.com/cupel/cupel/plugins/verdicts/drop"
	execverdict "github.com/cupel/cupel/plugins/verdicts/exec"
)

func init() {
	plugins = append(plugins,
		assert.Verdict, drop.Verdict, execverdict.Verdict,
		github.Summary, github.Annotations, github.Comment, github.Issue,
		gitlab.CodeQuality, gitlab.Comment, gitlab.Issue,
		sarif.Report, junit.Report, badge.Report, execreport.Report,
	)
	commands = append(commands, newShowCommand, newDashboardCommand)
}
