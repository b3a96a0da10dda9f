package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cupel/cupel/engine/world"
)

func newCleanCommand(a *app) *cobra.Command {
	var project bool
	command := &cobra.Command{
		Use:   "clean",
		Short: "Empty the cache: worlds, armed snapshots, corpora and imported policies",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			own := world.Location(a.options.CacheDir, a.options.Root)
			emptied, err := own, world.Clean(own)
			if !project {
				// CUPEL_CACHE_DIR may hold other things, so only cupel's own folders go.
				stores, _ := os.ReadDir(filepath.Dir(own))
				for _, store := range stores {
					err = errors.Join(err, world.Clean(filepath.Join(filepath.Dir(own), store.Name())))
				}
				emptied = a.options.CacheDir
				err = errors.Join(err, os.RemoveAll(filepath.Join(emptied, "imports")), os.RemoveAll(filepath.Join(emptied, "pruned")))
			}
			if err == nil {
				fmt.Fprintln(a.stdout, "Emptied", emptied)
			}
			return err
		},
	}
	command.Flags().BoolVar(&project, "project", false, "empty only this project's share")
	return command
}
