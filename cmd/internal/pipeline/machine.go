package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/spf13/afero"
	"golang.org/x/mod/semver"

	"github.com/cupel/cupel/engine"
)

// A machine is what a job starts from, and what it installs.
type machine struct {
	Needs
	// Release is the version that `go install` takes, or empty if the policy says how to install.
	Release string
	// Builder is the image that builds cupel for the jobs, or empty if each installs its own.
	Builder string
	// Complete are the shell lines that add what the image lacks, and Packages the other languages.
	Complete, Packages []string
	// Defaults are the toolchains' variables that the policy does not set.
	Defaults map[string]string
	// LFS says that the repository keeps files in Git LFS.
	LFS bool
}

const (
	goImage = "golang:1"
	// static lets the program run in an image with another C library.
	static = "-trimpath -tags netgo,osusergo -ldflags '-s -w -linkmode external -extldflags -static'"
)

func (p Project) suites() []engine.Test {
	suites := slices.Clone(p.Suites)
	for _, block := range p.Policy.Blocks {
		var test struct{ Dir, Runner string }
		if block.Type == "test" && block.Decode(&test) == nil {
			suites = append(suites, engine.Test{Dir: test.Dir, Runner: test.Runner})
		}
	}
	return suites
}

// equip fills in what the ci block leaves out.
func (v *view) equip() {
	v.Needs, v.Defaults = needsOf(v.Plugins, v.Files, v.Folder, v.suites()), map[string]string{}
	if v.Setup == nil && v.Image == "" {
		v.Setup = slices.Concat(v.Tools, v.Lines)
	} else if v.Setup == nil {
		v.Setup = v.Lines // The user of that image may not be allowed to install tools.
	}
	if len(v.Setup) == 0 || len(v.Manifests) == 0 {
		v.Downloads = nil
	}
	v.Downloads = slices.DeleteFunc(v.Downloads, func(name string) bool { _, given := v.Env[name]; return given })
	for _, toolchain := range v.Toolchains {
		maps.Copy(v.Defaults, toolchain.Env)
	}
	maps.DeleteFunc(v.Defaults, func(name, _ string) bool { _, given := v.Env[name]; return given })
	for _, folder := range []string{".", v.Folder} {
		attributes, _ := afero.ReadFile(v.Files, path.Join(folder, ".gitattributes"))
		v.LFS = v.LFS || strings.Contains(string(attributes), "filter=lfs")
	}
	if v.service != "github" && v.Image == "" {
		v.chooseImage()
	}
	if v.Install == nil {
		v.chooseRelease()
	}
}

func (v *view) chooseImage() {
	v.Image = goImage
	others := v.Toolchains
	// The policy's own way to install cupel may need the go command of that image.
	if len(others) > 0 && (v.Install == nil || v.Archive != "") {
		v.Image, v.Complete, others = others[0].Image, others[0].Complete, others[1:]
		if v.Archive == "" {
			v.Builder = goImage
		}
	}
	for _, toolchain := range others {
		if strings.HasPrefix(toolchain.Image, "golang:") && v.Image == goImage {
			continue
		}
		v.Packages = append(v.Packages, toolchain.Debian...)
		if toolchain.Version != "" {
			v.notes = append(v.notes, fmt.Sprintf("The jobs run in %s with Debian's %s, not %s. For that version, set `image` in the ci block.", v.Image, toolchain.Language, toolchain.Version))
		}
	}
}

func (v *view) chooseRelease() {
	v.Release = "v" + strings.TrimPrefix(v.Version, "v")
	if semver.Canonical(v.Release) != v.Release || semver.Prerelease(v.Release) != "" {
		v.Release = "latest"
	}
	flags := "-trimpath"
	if v.Builder != "" {
		flags = static
	}
	if v.service == "gitlab" {
		flags += " -modcacherw" // Go's downloads may be in the checkout, which the runner must be able to clean.
	}
	// The project's own settings for Go are not for cupel.
	v.Install = []string{"CGO_ENABLED=1 GOFLAGS='' GOTOOLCHAIN=auto go install " + flags + " github.com/cupel/cupel/cmd/cupel@" + v.Release}
}

// Variables are those of every job, but for the places of downloads.
func (v view) Variables() map[string]string {
	variables := maps.Clone(v.Defaults)
	maps.Copy(variables, v.Env)
	return variables
}

// KeyFiles are the manifests that name GitLab's cache of downloads. It takes two, so lockfiles go first.
func (v view) KeyFiles() []string {
	var locks, others []string
	for _, name := range v.Manifests {
		if base := path.Base(name); strings.Contains(base, "lock") || strings.HasSuffix(base, ".sum") {
			locks = append(locks, name)
		} else {
			others = append(others, name)
		}
	}
	return append(locks, others...)[:min(2, len(v.Manifests))]
}

// Prefix starts the names of a project's jobs and caches.
func (v view) Prefix() string { return slug(path.Join(cmp.Or(v.Name, "cupel"), v.Folder)) }
