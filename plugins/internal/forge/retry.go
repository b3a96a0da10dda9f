package forge

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/hashicorp/go-retryablehttp"
)

const (
	retries        = 3
	maxRedirects   = 5
	requestTimeout = time.Minute
	// longestWait bounds what a rate limit may cost a CI job.
	longestWait = 15 * time.Minute
)

// send waits out rate limits, and repeats a request that failed where that is safe.
func (c *Client) send(request *http.Request) (*http.Response, error) {
	client := retryablehttp.NewClient()
	defer client.HTTPClient.CloseIdleConnections()
	client.HTTPClient.Timeout = requestTimeout
	client.HTTPClient.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		// After a 301 or 302 a write would become a GET, and seem to have succeeded.
		if next.Method != request.Method || len(via) > maxRedirects {
			return http.ErrUseLastResponse
		}
		return nil
	}
	client.Logger, client.RetryMax, client.RetryWaitMin = nil, retries, 250*time.Millisecond
	client.ErrorHandler = retryablehttp.PassthroughErrorHandler
	client.CheckRetry = func(ctx context.Context, response *http.Response, err error) (bool, error) {
		if wait, limited := rateLimitWait(response, 0); limited {
			return wait <= longestWait, nil
		}
		// A POST that failed may have taken effect. Only the caller can find out.
		if request.Method == http.MethodPost {
			return false, nil
		}
		return retryablehttp.DefaultRetryPolicy(ctx, response, err)
	}
	client.Backoff = func(least, most time.Duration, attempt int, response *http.Response) time.Duration {
		wait, limited := rateLimitWait(response, attempt)
		if !limited {
			return retryablehttp.DefaultBackoff(least, most, attempt, nil)
		}
		c.say(fmt.Sprintf("%s limits the rate of requests; waiting %s", c.service.Title, wait.Round(time.Second)))
		return wait
	}
	retryable, err := retryablehttp.FromRequest(request)
	if err != nil {
		return nil, err
	}
	return client.Do(retryable)
}

// rateLimitWait reports whether an answer is a rate limit, and how long to wait.
func rateLimitWait(response *http.Response, attempt int) (time.Duration, bool) {
	if response == nil || response.StatusCode != http.StatusForbidden && response.StatusCode != http.StatusTooManyRequests {
		return 0, false
	}
	header := response.Header
	if seconds, err := strconv.ParseUint(header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	reset, err := strconv.ParseInt(cmp.Or(header.Get("X-RateLimit-Reset"), header.Get("RateLimit-Reset")), 10, 64)
	if err == nil && cmp.Or(header.Get("X-RateLimit-Remaining"), header.Get("RateLimit-Remaining")) == "0" {
		return max(0, time.Until(time.Unix(reset+1, 0))), true
	}
	return time.Minute << attempt, response.StatusCode == http.StatusTooManyRequests || mentionsRateLimit(response)
}

// mentionsRateLimit is all that tells GitHub's secondary limit from a lack of access.
// It leaves the body to be read again.
func mentionsRateLimit(response *http.Response) bool {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 1<<16))
	response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	return bytes.Contains(body, []byte("rate limit"))
}
