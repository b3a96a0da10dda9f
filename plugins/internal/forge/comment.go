package forge

import (
	"context"
	"fmt"
	"net/http"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/markdown"
	"github.com/cupel/cupel/schema"
)

// CommentReport returns the report that keeps the summary in one comment on the
// run's pull request.
func (s *Service) CommentReport() *engine.Report {
	return &engine.Report{
		Kind: schema.Kind{
			Name:   s.Name + "_comment",
			Doc:    "Keeps the summary in one comment on the run's pull request on " + s.Title + ", and updates it on each run.",
			Fields: s.Fields(),
		},
		Sends:   true,
		Secrets: s.Secrets,
		Write: func(ctx context.Context, call *engine.Call, results *engine.Results) (map[string][]byte, error) {
			if results.Run.PullRequest == 0 {
				return nil, nil
			}
			client, err := s.Connect(call, call.Block)
			if err != nil {
				return nil, err
			}
			return nil, client.Finish(twice(func() error { return client.keepComment(ctx, results) }))
		},
	}
}

// keepComment gives each trigger a comment of its own, since their jobs run side by side.
func (c *Client) keepComment(ctx context.Context, results *engine.Results) error {
	topic, number := "comment "+results.Run.Trigger, results.Run.PullRequest
	body := c.body(topic, "\n"+RunLine(results.Run)+"\n\n"+results.Summary)
	comments := fmt.Sprintf(c.service.pullComments, number)
	own, err := c.own(ctx, comments+"?per_page=100", topic)
	if err != nil || len(own) > 0 && own[0].text() == body {
		return err
	}
	change := change{
		action: fmt.Sprintf("comment on pull request %d", number), done: "commented on the pull request",
		method: http.MethodPost, path: comments, payload: map[string]any{"body": body}, preview: body,
	}
	if len(own) > 0 {
		change.action, change.done = fmt.Sprintf("update its comment on pull request %d", number), "updated the comment"
		change.method, change.path = c.service.editMethod, fmt.Sprintf(c.service.pullComment, number, own[0].ID)
	}
	return c.write(ctx, change)
}

// RunLine says in Markdown which run a post is about.
func RunLine(run schema.Run) string {
	line := "From " + markdown.Link("the run of "+run.Started.UTC().Format("2006-01-02"), run.URL)
	if run.Commit != "" {
		line += ", at commit " + markdown.Code(fmt.Sprintf("%.10s", run.Commit))
	}
	return line + "."
}
