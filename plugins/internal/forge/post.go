package forge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/plugins/internal/render/markdown"
)

// maxBody is GitHub's limit on an issue or a comment, counted in bytes to be safe.
const maxBody = 65536

// A post is an issue or a comment. Where fields come in pairs, GitHub sets the
// first and GitLab the second.
type post struct {
	ID          int64  `json:"id"`
	Title       string `json:"title"`
	Number      int    `json:"number"`
	IID         int    `json:"iid"`
	Body        string `json:"body"`
	Description string `json:"description"`
	User        author `json:"user"`
	Author      author `json:"author"`
	// PullRequest is set on the pull requests that GitHub lists among the issues.
	PullRequest *struct{} `json:"pull_request"`
}

func (p post) number() int  { return cmp.Or(p.Number, p.IID) }
func (p post) text() string { return cmp.Or(p.Body, p.Description) }

type author struct {
	ID   int64  `json:"id"`
	Type string `json:"type"`
}

// marker starts each post of cupel's, unseen, so that it finds the post again.
func (c *Client) marker(topic string) string {
	return "<!-- cupel " + url.QueryEscape(strings.TrimSpace(c.Key+" "+topic)) + " -->"
}

func (c *Client) body(topic, text string) string {
	return strings.TrimSpace(markdown.Truncate(c.marker(topic)+"\n"+text, maxBody))
}

// own returns cupel's posts on a topic from a list, oldest first. Anyone can copy a
// marker, so the author counts too.
func (c *Client) own(ctx context.Context, path, topic string) ([]post, error) {
	if c.call.DryRun && !c.HasToken() {
		return nil, nil
	}
	posts, err := c.list(ctx, c.service.project(c.Repository)+path)
	posts = slices.DeleteFunc(posts, func(p post) bool { return p.PullRequest != nil || !strings.HasPrefix(p.text(), c.marker(topic)) })
	if len(posts) == 0 {
		return nil, err
	}
	if err := c.identify(ctx); err != nil {
		return nil, err
	}
	posts = slices.DeleteFunc(posts, func(p post) bool { return !c.trusts(cmp.Or(p.User, p.Author)) })
	slices.SortFunc(posts, func(a, b post) int { return cmp.Compare(a.ID, b.ID) })
	return posts, nil
}

// identify finds out whose token this is. That of a GitHub workflow or app is no
// user's, and writes as a bot.
func (c *Client) identify(ctx context.Context) error {
	if c.trusts != nil {
		return nil
	}
	var self author
	_, err := c.request(ctx, http.MethodGet, "/user", nil, &self)
	if refusal, ok := errors.AsType[*apiError](err); ok && refusal.deniesAccess() {
		c.trusts = func(a author) bool { return a.Type == "Bot" }
		return nil
	}
	if err == nil {
		c.trusts = func(a author) bool { return a.ID == self.ID }
	}
	return err
}

// A change is one request that writes.
type change struct {
	// action finishes "cupel would ...", and done says that it did.
	action, done string
	method, path string
	payload      map[string]any
	// preview is what a dry run shows of it.
	preview string
}

func (c *Client) write(ctx context.Context, change change) error {
	if c.call.DryRun {
		heading := fmt.Sprintf("%s would %s in %s", c.call.Block.Address, change.action, cmp.Or(c.Repository, "the repository"))
		_, err := fmt.Fprint(c.call.Stdout, console.Line(heading), ":\n", console.Indent("    ", change.preview))
		return err
	}
	var made post
	if _, err := c.request(ctx, change.method, c.service.project(c.Repository)+change.path, change.payload, &made); err != nil {
		return err
	}
	if number := made.number(); number != 0 {
		change.done += fmt.Sprintf(" #%d", number)
	}
	c.say(change.done)
	return nil
}

// twice repeats work after a server's error. The work looks again for its post, so
// one that was made in spite of the error is not made a second time.
func twice(work func() error) error {
	err := work()
	if failure, ok := errors.AsType[*apiError](err); ok && failure.status >= http.StatusInternalServerError {
		return work()
	}
	return err
}
