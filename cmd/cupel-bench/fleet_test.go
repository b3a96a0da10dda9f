package main

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/spf13/afero"

	"github.com/cupel/cupel/plugins/reports/dashboard"
)

func TestTheFleetOpensWithItsTroubledRepositories(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if _, err := (fleet{repositories: 60, weeks: 6, functions: 3, now: time.Now()}).write(dir); err != nil {
		t.Fatal(err)
	}
	site, err := dashboard.Draw(afero.NewOsFs(), []string{dir})
	if err != nil {
		t.Fatal(err)
	}
	first := regexp.MustCompile(`acme/service-\d+</a>`).FindAllString(string(site.Files["index.html"]), 7)
	if got := strings.NewReplacer("acme/service-", "", "</a>", "").Replace(strings.Join(first, " ")); got != "009 019 029 039 049 059 000" || site.Troubled != 6 {
		t.Errorf("%d need a look, and the first are %s", site.Troubled, got)
	}
}
