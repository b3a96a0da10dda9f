package cargotest

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/rust/internal/cargo"
)

// A move shares one workspace's build with another. Programs have their workspace's paths compiled in, by
// such macros as env!("CARGO_MANIFEST_DIR"), so each copy gets the other's, which are as long.
type move struct {
	// pairs has each old path, and then the new.
	pairs []string
	// output stands for the target folder. It is none that cargo has built in.
	output string
	copied map[string]bool
}

// newMove returns nil where a build can't be moved: an optimizer cuts strings up, and other systems sign their programs.
func newMove(from *built, to engine.Suite) *move {
	old, now := from.project.Workspace, to.Workspace
	m := &move{output: filepath.Join(now.Scratch, "bin", filepath.Base(from.project.Output)), copied: map[string]bool{}}
	m.pairs = []string{from.project.Output, m.output, old.Dir, now.Dir, old.Scratch, now.Scratch}
	if runtime.GOOS != "linux" || slices.ContainsFunc(from.build.Artifacts, func(a cargo.Artifact) bool { return a.Optimized }) ||
		slices.ContainsFunc(lo.Chunk(m.pairs, 2), func(pair []string) bool { return len(pair[0]) != len(pair[1]) }) {
		return nil
	}
	return m
}

func (m *move) text(old string) string { return strings.NewReplacer(m.pairs...).Replace(old) }

// file copies one, unless it has before.
func (m *move) file(name string) error {
	if m.copied[name] {
		return nil
	}
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	for pair := range slices.Chunk(m.pairs, 2) {
		for old, rest := []byte(pair[0]), content; ; {
			at := bytes.Index(rest, old)
			if at < 0 {
				break
			}
			rest = rest[at+copy(rest[at:], pair[1]):]
		}
	}
	moved := m.text(name)
	if moved == name {
		return errors.New(name + " lies outside the workspace")
	}
	err = errors.Join(os.MkdirAll(filepath.Dir(moved), 0o755), os.WriteFile(moved, content, info.Mode().Perm()))
	m.copied[name] = err == nil
	return err
}

// support copies what tests may start, load or read, other than their own programs.
func (m *move) support(from *built) (err error) {
	for _, artifact := range from.build.Artifacts {
		for _, file := range artifact.Files {
			if !artifact.Test && (file == artifact.Program || filepath.Ext(file) == ".so") {
				err = errors.Join(err, m.file(file))
			}
		}
	}
	for _, folder := range append(lo.Uniq(from.build.Generated), filepath.Join(from.project.Workspace.Scratch, "runtime")) {
		err = errors.Join(err, filepath.WalkDir(folder, func(name string, entry fs.DirEntry, err error) error {
			switch extension := filepath.Ext(name); {
			case err != nil:
				return err
			case entry.IsDir():
				return os.MkdirAll(m.text(name), 0o755)
			case extension == ".o" || extension == ".a":
				return nil
			case entry.Type() == fs.ModeSymlink:
				link, err := os.Readlink(name)
				_ = os.Remove(m.text(name)) // An earlier worker may have made it.
				return errors.Join(err, os.Symlink(m.text(link), m.text(name)))
			}
			return m.file(name)
		}))
	}
	return errors.Join(err, os.MkdirAll(filepath.Join(m.output, "tmp"), 0o755))
}

// program returns one as it is in the new workspace.
func (m *move) program(p *program) (*program, error) {
	if p.Args == nil {
		return p, nil
	}
	moved, each := *p, func(old string, _ int) string { return m.text(old) }
	moved.Launch = cargo.Launch{Args: lo.Map(p.Args, each), Dir: m.text(p.Dir), Env: lo.Map(p.Env, each)}
	for i, variable := range p.Env {
		// The libraries of dependencies stay where they are.
		if folders, found := strings.CutPrefix(variable, "LD_LIBRARY_PATH="); found {
			moved.Env[i] += ":" + folders
		}
	}
	return &moved, m.file(p.Args[0])
}
