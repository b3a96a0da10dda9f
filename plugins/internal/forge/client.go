package forge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/schema"
)

const (
	maxAnswerBytes = 64 << 20
	maxPages       = 1000
)

// A Client talks to one repository for one report block.
type Client struct {
	service *Service
	call    *engine.Call
	config
	token string
	// trusts reports whether an author is cupel's own account. It is nil until needed.
	trusts func(author) bool
}

// Connect prepares a client from the Service's Fields of a block. It sends nothing.
func (s *Service) Connect(call *engine.Call, block *schema.Block) (*Client, error) {
	client := &Client{service: s, call: call}
	if err := block.Decode(&client.config); err != nil {
		return nil, err
	}
	client.APIURL = strings.TrimRight(cmp.Or(client.APIURL, call.Getenv(s.apiVariable), s.publicAPI), "/")
	client.Repository = cmp.Or(client.Repository, call.Run.Repository)
	client.token = strings.TrimSpace(call.Getenv(client.TokenEnv))
	if client.HasToken() && client.Repository == "" {
		return nil, errors.New(`cupel can't tell the repository: set repository = "owner/name"`)
	}
	return client, nil
}

// HasToken reports whether the client can ask the service anything.
func (c *Client) HasToken() bool { return c.token != "" }

// Finish turns a lack of access into a notice, since it is no fault of the run.
func (c *Client) Finish(err error) error {
	var refusal *apiError
	switch {
	case errors.Is(err, errNoToken):
		c.say("nothing was sent: " + c.TokenEnv + " is not set. The results are in the output folder.")
	case errors.As(err, &refusal) && refusal.deniesAccess():
		c.say(fmt.Sprintf("no write access to %s: %v. %s The results are in the output folder.", c.Repository, err, c.service.permission))
	default:
		return err
	}
	return nil
}

func (c *Client) say(text string) { c.call.Observer.Say(c.call.Block.Address, text) }

var errNoToken = errors.New("there is no token")

// An apiError is an answer that is not a success.
type apiError struct {
	request string
	status  int
	message string
	limited bool
}

func (e *apiError) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s answered %d %s", e.request, e.status, e.message))
}

// GitHub answers 404 for what a token may not see, and 410 where issues are switched off.
func (e *apiError) deniesAccess() bool {
	return !e.limited && (e.status == http.StatusForbidden || e.status == http.StatusNotFound || e.status == http.StatusGone)
}

// request sends JSON to a path of the API, and decodes the answer.
func (c *Client) request(ctx context.Context, method, path string, payload, into any) (http.Header, error) {
	if !c.HasToken() {
		return nil, errNoToken
	}
	var body bytes.Buffer
	if payload != nil {
		if err := json.NewEncoder(&body).Encode(payload); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.APIURL+path, &body)
	if err != nil {
		return nil, err
	}
	for name, value := range c.service.headers {
		request.Header.Set(name, value)
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "cupel/"+c.call.Version)

	response, err := c.send(request)
	if err != nil {
		return nil, errors.New(c.withoutToken(err.Error()))
	}
	defer response.Body.Close()
	name := method + " " + request.URL.EscapedPath()
	if response.StatusCode >= http.StatusMultipleChoices {
		_, limited := rateLimitWait(response, 0)
		return nil, &apiError{request: name, status: response.StatusCode, message: c.complaint(response), limited: limited}
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(into); err != nil {
		return nil, fmt.Errorf("%s did not answer as %s's API does; check api_url: %w", name, c.service.Title, err)
	}
	return response.Header, nil
}

// complaint gives the server's own words about a failure.
func (c *Client) complaint(response *http.Response) string {
	var answer struct{ Message, Error any }
	if json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&answer) != nil || answer.Message == nil && answer.Error == nil {
		return http.StatusText(response.StatusCode)
	}
	if answer.Message == nil {
		answer.Message = answer.Error
	}
	return console.Line(fmt.Sprintf("(%.300s)", c.withoutToken(fmt.Sprint(answer.Message))))
}

func (c *Client) withoutToken(text string) string { return strings.ReplaceAll(text, c.token, "***") }

var nextPage = regexp.MustCompile(`<[^>?]*\?([^>]*)>\s*;\s*rel="next"`)

// list reads every page of a list. It takes only the query from a page's link, so
// the token goes to no other host, and a server behind a proxy works.
func (c *Client) list(ctx context.Context, path string) ([]post, error) {
	var all []post
	for range maxPages {
		var page []post
		header, err := c.request(ctx, http.MethodGet, path, nil, &page)
		if err != nil {
			return nil, err
		}
		all = append(all, page...)
		next := nextPage.FindStringSubmatch(header.Get("Link"))
		if next == nil {
			return all, nil
		}
		path, _, _ = strings.Cut(path, "?")
		path += "?" + next[1]
	}
	return nil, fmt.Errorf("the list at %s has more than %d pages", path, maxPages)
}
