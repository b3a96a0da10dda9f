// Command cupel-bench runs cupel and its peers on some projects, one at a time,
// and prints what each took.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := newCommand().ExecuteContext(ctx)
	if stop(); err != nil {
		os.Exit(1)
	}
}

func newCommand() *cobra.Command {
	var (
		cupel, args   string
		peers, counts []string
		jobs, runs    int
	)
	command := &cobra.Command{
		Use:   "cupel-bench [flags] PROJECT...",
		Short: "Time cupel and other mutation testers, side by side",
		Long: `Runs cupel, with an empty cache, and then each peer, in each project's folder. Whole runs are timed.
Peers may write into the project, so use scratch checkouts, and give each a worker for each core.`,
		Example:      `  cupel-bench --peer 'gremlins=gremlins unleash --workers 2 --timeout-coefficient 50' semver go-humanize`,
		Args:         cobra.MinimumNArgs(1),
		SilenceUsage: true,
		RunE: func(command *cobra.Command, projects []string) error {
			if runs < 1 {
				return errors.New("--runs must be at least 1")
			}
			tools, err := parseTools(cupel, fmt.Sprint("--jobs ", jobs, " ", args), peers, counts)
			if err != nil {
				return err
			}
			return compare(command.Context(), command.OutOrStdout(), projects, tools, runs)
		},
	}
	command.AddCommand(newFleetCommand(), newLoopCommand())
	flags := command.Flags()
	flags.StringVar(&cupel, "cupel", "cupel", "the cupel to time")
	flags.StringArrayVar(&peers, "peer", nil, "NAME=COMMAND of a peer")
	flags.StringArrayVar(&counts, "count", nil, "NAME=REGEXP: in its last match in that peer's output, the groups add up to the mutants tested (known for gremlins and cupel)")
	flags.StringVar(&args, "args", "", "further arguments of cupel run, such as '--since main'")
	flags.IntVar(&jobs, "jobs", 0, "cupel's workers (default: its own choice)")
	flags.IntVar(&runs, "runs", 1, "runs of each tool, of which the median by wall time is shown")
	return command
}

// compare prints a Markdown table, a row as soon as it is known. The first tool is cupel.
func compare(ctx context.Context, out io.Writer, projects []string, tools []tool, runs int) error {
	fmt.Fprintln(out, "| Project | Tool | Total time | cupel's time | CPU | Peak memory | Mutants tested | cupel's rate | On 16 and 64 cores |")
	fmt.Fprintln(out, "|---|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, project := range projects {
		var own measurement
		for i, next := range tools {
			measured, err := median(ctx, next, project, runs)
			if err != nil {
				return fmt.Errorf("%s in %s: %w", next.name, project, err)
			}
			if i == 0 {
				own = measured
			}
			fmt.Fprintf(out, "| %s | %s | %.1f s | %.2fx | %.1f s | %d MiB | %d | %.1fx | %s |\n",
				filepath.Base(project), next.name, measured.wall.Seconds(), own.wall.Seconds()/measured.wall.Seconds(), measured.cpu.Seconds(),
				measured.peak>>20, measured.mutants, own.rate()/measured.rate(), measured.scaled)
		}
	}
	return nil
}

func median(ctx context.Context, t tool, project string, runs int) (measurement, error) {
	all := make([]measurement, runs)
	for i := range all {
		var err error
		if all[i], err = t.measure(ctx, project); err != nil {
			return measurement{}, err
		}
	}
	slices.SortFunc(all, func(a, b measurement) int { return int(a.wall - b.wall) })
	return all[runs/2], nil
}
