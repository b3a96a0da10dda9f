package forge

import (
	"context"
	"fmt"
	"net/http"
)

// An Issue is what cupel keeps open about one topic.
type Issue struct {
	// Topic tells it from cupel's other issues.
	Topic       string
	Title, Body string
	Labels      []string
}

// ReadIssue returns the body of the open issue on a topic, or nothing.
func (c *Client) ReadIssue(ctx context.Context, topic string) (string, error) {
	open, err := c.own(ctx, c.service.openIssues, topic)
	if len(open) == 0 {
		return "", err
	}
	return open[0].text(), nil
}

// KeepIssue leaves exactly one issue open on the topic, with this body. The title
// and labels are set once, so people may change them.
func (c *Client) KeepIssue(ctx context.Context, issue Issue) error {
	body := c.body(issue.Topic, issue.Body)
	return twice(func() error {
		open, err := c.own(ctx, c.service.openIssues, issue.Topic)
		if err != nil {
			return err
		}
		payload := map[string]any{c.service.descriptionField: body}
		if len(open) == 0 {
			payload["title"] = issue.Title
			if len(issue.Labels) > 0 {
				payload["labels"] = c.service.labels(issue.Labels)
			}
			return c.write(ctx, change{
				action: fmt.Sprintf("open the issue %q", issue.Title), done: "opened issue",
				method: http.MethodPost, path: "/issues", payload: payload, preview: body,
			})
		}
		// Two jobs that ran at once may each have opened one.
		if err := c.close(ctx, open[1:], fmt.Sprintf("Duplicate of #%d", open[0].number())); err != nil || open[0].text() == body {
			return err
		}
		return c.write(ctx, change{
			action: fmt.Sprintf("update issue #%d", open[0].number()), done: "updated issue",
			method: c.service.editMethod, path: fmt.Sprintf("/issues/%d", open[0].number()), payload: payload, preview: body,
		})
	})
}

// CloseIssue closes the issue on a topic, if one is open, and says why in a comment.
func (c *Client) CloseIssue(ctx context.Context, topic, why string) error {
	open, err := c.own(ctx, c.service.openIssues, topic)
	if err != nil {
		return err
	}
	return c.close(ctx, open, why)
}

// close comments last, so that a job that is run again adds no second comment.
func (c *Client) close(ctx context.Context, issues []post, why string) error {
	for _, issue := range issues {
		number := issue.number()
		for _, change := range []change{{
			action: fmt.Sprintf("close issue #%d", number), done: "closed issue",
			method: c.service.editMethod, path: fmt.Sprintf("/issues/%d", number), payload: c.service.closing, preview: issue.Title,
		}, {
			action: fmt.Sprintf("comment on issue #%d", number), done: fmt.Sprintf("said why in issue #%d", number),
			method: http.MethodPost, path: fmt.Sprintf(c.service.issueComments, number), payload: map[string]any{"body": why}, preview: why,
		}} {
			if err := c.write(ctx, change); err != nil {
				return err
			}
		}
	}
	return nil
}
