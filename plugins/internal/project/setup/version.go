package setup

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// A Pin is the version that a project names, if it names one.
type Pin struct {
	Version string
	// file has nothing but this version, so GitHub's setup action can read it there.
	file string
}

// later picks among what two folders name, since one job has one version.
func later(a, b Pin) Pin {
	first, err := semver.NewVersion(a.Version)
	second, secondErr := semver.NewVersion(b.Version)
	if a.Version == "" || err == nil && secondErr == nil && second.GreaterThan(first) {
		return b
	}
	return a
}

// Action returns GitHub's setup action and its inputs, which are named after the tool.
func (p Pin) Action(action, tool string) (string, map[string]string) {
	switch {
	case p.file != "":
		return action, map[string]string{tool + "-version-file": p.file}
	case p.Version != "":
		return action, map[string]string{tool + "-version": p.Version}
	}
	return "", nil
}

// Tag is the version as an image's tag, or the fallback for a name such as "pypy3.10".
func (p Pin) Tag(fallback string) string {
	if digits := Number.FindString(p.Version); digits != "" && strings.HasPrefix(p.Version, digits) {
		return digits
	}
	return fallback
}

var (
	// Number matches a version's digits.
	Number = regexp.MustCompile(`\d+(\.\d+){0,2}`)
	// plainVersion is safe in a shell line and in YAML.
	plainVersion = regexp.MustCompile(`^\w[\w./*-]*$`)
)

// InRange chooses a version for a range in npm's syntax: the first release that fits, else
// the first that it names. The very newest release should come late, since locked
// dependencies often have no build for it.
func InRange(releases []string, allowed string) Pin {
	if constraint, err := semver.NewConstraint(allowed); err == nil {
		for _, release := range releases {
			// A release stands for its last patch.
			last := strings.Join(append(strings.Split(release, "."), "99", "99")[:3], ".")
			if constraint.Check(semver.MustParse(last)) {
				return Pin{Version: release}
			}
		}
	}
	return Pin{Version: Number.FindString(allowed)}
}

// Pinned finds the nearest file of a version manager that names a tool, by any of its names.
// own are the files that hold only this tool's version.
func (f Folder) Pinned(names []string, own ...string) Pin {
	for _, f := range f.upwards() {
		for _, file := range append(own, ".tool-versions") {
			for line := range strings.Lines(f.Text(file)) {
				words := strings.Fields(line)
				if file == ".tool-versions" {
					if len(words) == 0 || !slices.Contains(names, words[0]) {
						continue
					}
					words = words[1:]
				}
				if len(words) > 0 && words[0] != "system" && plainVersion.MatchString(words[0]) {
					found := Pin{Version: strings.TrimPrefix(words[0], "v")}
					if file != ".tool-versions" {
						found.file = path.Join(f.path, file)
					}
					return found
				}
			}
		}
		for _, name := range names {
			if version := cmp.Or(f.Field("mise.toml", "tools", name), f.Field(".mise.toml", "tools", name)); version != "" && Number.FindString(version) == version {
				return Pin{Version: version}
			}
		}
	}
	return Pin{}
}

// CompatibleRelease matches Python's ~=3.10 and Composer's ~8.1, which npm writes with a caret.
var CompatibleRelease = regexp.MustCompile(`~=?\s*(\d+\.\d+)($|[^.\d])`)
