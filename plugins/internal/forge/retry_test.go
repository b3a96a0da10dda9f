package forge

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestHowLongARateLimitLasts(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		reset := strconv.FormatInt(time.Now().Unix()+90, 10)
		for _, test := range []struct {
			status  int
			header  []string
			body    string
			attempt int
			want    time.Duration
		}{
			{403, []string{"Retry-After", "7", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset}, "", 0, 7 * time.Second},
			{403, []string{"X-RateLimit-Remaining", "0", "X-RateLimit-Reset", reset}, "", 0, 91 * time.Second},
			{429, []string{"RateLimit-Remaining", "0", "RateLimit-Reset", reset}, "", 0, 91 * time.Second},
			{429, nil, "", 0, time.Minute},
			{403, nil, "You have exceeded a secondary rate limit", 2, 4 * time.Minute},
			{403, []string{"X-RateLimit-Remaining", "9", "X-RateLimit-Reset", reset}, "Resource not accessible", 0, 0},
			{500, []string{"Retry-After", "7"}, "", 0, 0},
		} {
			response := &http.Response{StatusCode: test.status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(test.body))}
			for i := 0; i < len(test.header); i += 2 {
				response.Header.Set(test.header[i], test.header[i+1])
			}
			if wait, limited := rateLimitWait(response, test.attempt); limited != (test.want > 0) || limited && wait != test.want {
				t.Errorf("%+v gives %s, %t", test, wait, limited)
			}
		}
	})
}
