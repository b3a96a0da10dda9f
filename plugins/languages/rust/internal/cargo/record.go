package cargo

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/languages/rust/internal/standin"
)

// A Launch is how cargo starts a test program. Its Env has what cargo adds to the suite's.
type Launch = standin.Launch

// Record has `cargo test` go through the motions, in which every test passes without being run. It returns what
// would have been started, in order, and what was printed. The programs of documentation tests are kept in the folder.
func (p *Project) Record(ctx context.Context, folder string, args ...string) (launches []Launch, printed string, err error) {
	if err := errors.Join(os.RemoveAll(folder), os.MkdirAll(folder, 0o700)); err != nil {
		return nil, "", err
	}
	runner, err := json.Marshal([]string{p.program, standin.RecordWord, folder})
	if err != nil {
		return nil, "", err
	}
	var output bytes.Buffer
	spec, _, done := p.Suite.Build(p.Line("test", append([]string{"--no-fail-fast", `--config=target."cfg(all())".runner=` + string(runner)}, args...)...)...)
	defer done()
	spec.Tee = &output
	if _, err := p.Run(ctx, spec); err != nil {
		return nil, "", err
	}
	log, err := os.ReadFile(filepath.Join(folder, standin.LaunchesName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}
	for line := range bytes.Lines(log) {
		var launch Launch
		if err := json.Unmarshal(line, &launch); err != nil {
			return nil, "", fmt.Errorf("reading how cargo starts tests: %w", err)
		}
		if !filepath.IsAbs(launch.Args[0]) {
			launch.Args[0] = filepath.Join(launch.Dir, launch.Args[0])
		}
		launch.Env = slices.Clip(lo.Without(launch.Env, p.Environ...))
		launches = append(launches, launch)
	}
	return launches, output.String(), nil
}
