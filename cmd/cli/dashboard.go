package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine/world"
	"github.com/cupel/cupel/plugins/reports/dashboard"
	"github.com/cupel/cupel/plugins/summary"
)

const day = 24 * time.Hour

func newDashboardCommand(a *app) *cobra.Command {
	var staleDays int
	command := &cobra.Command{
		Use:   "dashboard DIR...",
		Short: "Draw one static site from the results of many repositories",
		Long:  "Draw one static site from the results of many repositories.\nEvery result.json in each DIR, however deep, is one run.",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, dirs []string) error {
			for _, dir := range dirs {
				if info, err := os.Stat(dir); err != nil || !info.IsDir() {
					return usageError("%s: there is no such folder", dir)
				}
			}
			if staleDays < 1 || staleDays > 100*366 {
				return usageError("--stale-after %d: give a number of days from 1", staleDays)
			}
			site, err := dashboard.Options{Stages: a.plugins.Stages, StaleAfter: time.Duration(staleDays) * day}.Draw(afero.NewOsFs(), dirs)
			if err != nil {
				return err
			}
			for _, problem := range site.Problems {
				fmt.Fprintln(a.stderr, "cupel: left out", summary.Plain(problem))
			}
			if site.Runs == 0 {
				return usageError("these folders hold no result.json of a whole run; `cupel run` and `cupel report` write one")
			}
			out, err := a.writeSite(site)
			if err != nil {
				return usageError("can't write the site (--out names another folder): %v", err)
			}
			fmt.Fprintf(a.stdout, "Drew %s of %s: %s\n", english.Plural(site.Runs, "run", ""),
				english.Plural(site.Repositories, "repository", ""), summary.Plain(filepath.Join(out, "index.html")))
			if site.Troubled > 0 {
				fmt.Fprintf(a.stdout, "%d of %s %s a look.\n", site.Troubled, english.Plural(site.Projects, "project", ""), english.PluralWord(site.Troubled, "needs", "need"))
			}
			return nil
		},
	}
	command.Flags().StringVar(&a.out, "out", "", "the site's `folder` (default: "+world.OutFolder+"/dashboard in the project)")
	command.Flags().IntVar(&staleDays, "stale-after", int(dashboard.DefaultStaleAfter/day), "flag a project that has not run for so many `days`")
	return command
}

// writeSite returns the folder that it wrote. One that the user named is there to
// be published, so only the default ignores itself.
func (a *app) writeSite(site *dashboard.Site) (string, error) {
	out, files := a.out, site.Files
	if out == "" {
		out = filepath.Join(a.outDir(), "dashboard")
		if _, err := os.Stat(a.outDir()); err != nil {
			files["../.gitignore"] = []byte("*\n")
		}
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return "", err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(out, name), content, 0o644); err != nil {
			return "", err
		}
	}
	for _, name := range site.Outdated(afero.NewOsFs(), out) {
		if err := os.Remove(filepath.Join(out, name)); err != nil {
			return "", err
		}
	}
	return out, nil
}
