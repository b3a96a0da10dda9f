package engine

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine/process"
)

func (s *service) variables() map[string]string {
	return map[string]string{"CUPEL_SERVICE_DIR": s.dir, "CUPEL_SERVICE_PORT": strconv.Itoa(s.port), workerVariable: strconv.Itoa(s.site.workspace.Number)}
}

// expand leaves every other $ for the program, which may be a shell.
func (s *service) expand(text string) string {
	for name, value := range s.variables() {
		text = strings.NewReplacer("${"+name+"}", value, "$"+name, value).Replace(text)
	}
	return text
}

func (s *service) environ() []string {
	return entries(lo.MapValues(s.Env, func(value, _ string) string { return s.expand(value) }))
}

func entries(variables map[string]string) []string {
	return lo.Map(slices.Sorted(maps.Keys(variables)), func(name string, _ int) string { return name + "=" + variables[name] })
}

// client describes a command that runs as the tests do.
func (s *service) client(command []string) process.Spec {
	return process.Spec{
		Args: lo.Map(command, func(word string, _ int) string { return s.expand(word) }),
		Dir:  filepath.Join(s.site.workspace.Dir, filepath.FromSlash(s.site.test.Dir)),
		// Its own variables win over another service's.
		Env:     slices.Concat(s.site.environ, s.environ(), entries(s.variables())),
		Timeout: s.Timeout.Duration, Launcher: s.site,
	}
}

// serverSide describes a command that is out of the tests' reach.
func (s *service) serverSide(command []string) process.Spec {
	spec := s.client(command)
	spec.Memory, spec.Launcher = process.Unlimited, process.Direct
	if s.site.box != nil {
		spec.Launcher = s.site.box.Servers()
	}
	// The workspace's temporary folder is emptied after each run of tests.
	spec.Env = process.Without(spec.Env, "TMPDIR", "TMP", "TEMP")
	if spec.User = s.owner; spec.User != nil {
		spec.Dir = s.dir // The workspace is closed to that user.
	}
	return spec
}

func (s *service) each(ctx context.Context, field string, commands [][]string, describe func([]string) process.Spec) error {
	for _, command := range commands {
		if _, err := process.Output(ctx, describe(command)); err != nil {
			return fmt.Errorf("its %s failed: %w", field, err)
		}
	}
	return nil
}
