// Package github has the reports for GitHub.
package github

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/forge"
	"github.com/cupel/cupel/plugins/internal/forge/issue"
	"github.com/cupel/cupel/plugins/internal/render/markdown"
	"github.com/cupel/cupel/schema"
)

// Issue is `report "github_issue" "NAME"`.
var Issue = issue.Report(forge.GitHub)

// Comment is `report "github_comment" "NAME"`.
var Comment = forge.GitHub.CommentReport()

// Summary is `report "github_summary" "NAME"`.
var Summary = &engine.Report{
	Kind:  schema.Kind{Name: "github_summary", Doc: "Shows summary.md on the page of a GitHub Actions run. Elsewhere it does nothing."},
	Sends: true,
	Write: writeSummary,
}

// maxSummary is what GitHub takes from one step. It shows nothing of a longer summary.
const maxSummary = 1 << 20

func writeSummary(_ context.Context, call *engine.Call, results *engine.Results) (map[string][]byte, error) {
	if call.DryRun {
		_, err := fmt.Fprintln(call.Stdout, call.Block.Address, "would add summary.md to the step's summary")
		return nil, err
	}
	path := call.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil, nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil {
		_, err = file.WriteString(markdown.Truncate("\n"+results.Summary, maxSummary-int(info.Size())))
	}
	return nil, errors.Join(err, file.Close())
}
