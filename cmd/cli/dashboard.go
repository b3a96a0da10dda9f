package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/afero"
	"github.com/spf13/cobra"

	"github.com/cupel/cupel/plugins/reports/dashboard"
	"github.com/cupel/cupel/plugins/summary"
)

func newDashboardCommand(a *app) *cobra.Command {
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
			site, err := dashboard.DrawStages(a.plugins.Stages, afero.NewOsFs(), dirs)
			if err != nil {
				return err
			}
			for _, problem := range site.Problems {
				fmt.Fprintln(a.stderr, "cupel: left out", summary.Plain(problem))
			}
			if site.Runs == 0 {
				return usageError("these folders hold no result.json of a whole run; `cupel run` and `cupel report` write one")
			}
			out, err := a.writeSite(site.Files)
			if err != nil {
				return usageError("can't write the site (--out names another folder): %v", err)
			}
			fmt.Fprintf(a.stdout, "Drew %s of %s: %s\n", english.Plural(site.Runs, "run", ""),
				english.Plural(site.Repositories, "repository", ""), summary.Plain(filepath.Join(out, "index.html")))
			return nil
		},
	}
	command.Flags().StringVar(&a.out, "out", "", "the site's `folder` (default: "+defaultOut+"/dashboard in the project)")
	return command
}

// writeSite returns the folder that it wrote. One that the user named is there to
// be published, so only the default ignores itself.
func (a *app) writeSite(files map[string][]byte) (string, error) {
	out := a.out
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
	return out, nil
}
