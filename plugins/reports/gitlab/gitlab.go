// Package gitlab has the reports for GitLab.
package gitlab

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/forge"
	"github.com/cupel/cupel/plugins/internal/forge/issue"
	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/plugins/internal/render/finding"
	"github.com/cupel/cupel/plugins/internal/render/reportfile"
	"github.com/cupel/cupel/schema"
)

// Issue is `report "gitlab_issue" "NAME"`.
var Issue = issue.Report(forge.GitLab)

// Comment is `report "gitlab_comment" "NAME"`.
var Comment = forge.GitLab.CommentReport()

// CodeQuality is `report "gitlab_code_quality" "NAME"`.
var CodeQuality = &engine.Report{
	Kind: schema.Kind{
		Name:   "gitlab_code_quality",
		Doc:    "Writes survivors and other findings for GitLab's code quality widget.",
		Fields: []schema.Field{reportfile.Field("The file, in the output folder.", "gl-code-quality-report.json"), finding.ClassesField},
	},
	Write: writeCodeQuality,
}

type object = map[string]any

func writeCodeQuality(ctx context.Context, call *engine.Call, results *engine.Results) (map[string][]byte, error) {
	findings, path, err := finding.ForFile(ctx, call, results)
	if err != nil {
		return nil, err
	}
	entries := []object{}
	for _, found := range findings {
		severity := "minor"
		if found.Rule.Rank == 0 {
			severity = "critical"
		}
		entries = append(entries, object{
			"check_name":  "cupel/" + found.Rule.ID,
			"description": strings.Join(strings.Fields(console.Visible(found.Message)), " "),
			"fingerprint": finding.Fingerprint(found),
			"severity":    severity,
			"location":    object{"path": found.File, "lines": object{"begin": found.Start.Line}},
		})
	}
	data, err := json.MarshalIndent(entries, "", "  ")
	return map[string][]byte{path: data}, err
}
