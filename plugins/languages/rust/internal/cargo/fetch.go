package cargo

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/cupel/cupel/engine/process"
)

// fetched is what a fetch gave for one state of the manifests.
type fetched struct {
	// compiler is what `rustc -vV` prints.
	compiler string
	// lock is Cargo.lock, which a library may leave to cargo.
	lock []byte
	// problem is why some dependency may be missing.
	problem error
}

var (
	// fetches lets all workspaces of a run use the same versions.
	fetches  sync.Map
	hostLine = regexp.MustCompile(`(?m)^host: (\S+)`)
)

func (p *Project) fetch(ctx context.Context) error {
	digest := sha256.New()
	fmt.Fprintf(digest, "%q", []any{p.Workspace.Origin, p.Dir, p.Command, p.Env})
	for _, entry := range p.Workspace.Snapshot.Entries {
		if name := path.Base(entry.Path); strings.HasPrefix(name, "Cargo.") || strings.HasPrefix(name, "rust-toolchain") || path.Base(path.Dir(entry.Path)) == ".cargo" {
			fmt.Fprint(digest, entry.Path, entry.Hash)
		}
	}
	key := string(digest.Sum(nil))
	if known, found := fetches.Load(key); found {
		p.fetched = known.(fetched)
		return p.placeLock()
	}
	compiler, err := process.Output(ctx, p.Tool(p.Rustc("-vV")...))
	if err != nil {
		return err
	}
	p.fetched.compiler = string(compiler)
	spec := p.Tool(p.cargo("fetch", "--target="+p.Platform())...)
	spec.Timeout = 0
	// The build may need none of what is missing.
	if _, p.fetched.problem = process.Output(ctx, spec); p.fetched.problem != nil {
		return context.Cause(ctx)
	}
	if p.fetched.lock, err = os.ReadFile(p.lockFile()); err != nil {
		return err
	}
	known, _ := fetches.LoadOrStore(key, p.fetched)
	p.fetched = known.(fetched)
	return p.placeLock()
}

// Platform is the one that tests are built for.
func (p *Project) Platform() string {
	if host := hostLine.FindStringSubmatch(p.fetched.compiler); host != nil && p.Command.Platform == "" {
		return host[1]
	}
	return p.Command.Platform
}

func (p *Project) lockFile() string { return filepath.Join(p.Root, "Cargo.lock") }

func (p *Project) placeLock() error {
	if present, _ := os.ReadFile(p.lockFile()); bytes.Equal(present, p.fetched.lock) {
		return nil
	}
	if err := os.WriteFile(p.lockFile(), p.fetched.lock, 0o644); err != nil {
		return err
	}
	// A new file in its package would make a build script run again.
	return os.Chtimes(p.lockFile(), time.Time{}, time.Unix(1, 0))
}

// Toolchain names the compiler, and the versions of the dependencies.
func (p *Project) Toolchain() map[string]string {
	tools := map[string]string{"rustc": strings.TrimSpace(strings.TrimPrefix(strings.SplitN(p.fetched.compiler, "\n", 2)[0], "rustc")), "platform": p.Platform()}
	maps.Copy(tools, Locked(p.fetched.lock))
	return tools
}

// Locked returns the versions that a lockfile has of each package from outside the project.
func Locked(text []byte) map[string]string {
	var lock struct {
		Package []struct{ Name, Version, Source string }
	}
	if toml.Unmarshal(text, &lock) != nil {
		return map[string]string{"Cargo.lock": string(text)}
	}
	versions := map[string][]string{}
	for _, locked := range lock.Package {
		if _, commit, _ := strings.Cut(locked.Source, "#"); locked.Source != "" {
			versions[locked.Name] = append(versions[locked.Name], strings.TrimSpace(locked.Version+" "+commit))
		}
	}
	locked := map[string]string{}
	for name, all := range versions {
		locked["crate "+name] = strings.Join(slices.Sorted(slices.Values(all)), ", ")
	}
	return locked
}
