package gotool

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// Switchboard is the folder, in each woven module, of the package that switches
// mutants on. The underscore keeps it out of ./... and lets it be imported.
const Switchboard = "_cupel"

//go:embed switchboard/*.go switchboard/harness/*.go
var switchboard embed.FS

// A Plan is what the Go language tells the go runner of its weaving.
type Plan struct {
	// Modules has the folder of each woven module.
	Modules []string
	// Packages are those of the suite that have tests.
	Packages []*Package
	// Sites has, for each site, the numbers of the mutants that change it, or its mark. A spare one has neither.
	Sites [][]int
	// FirstBody is the first of the sites that mark the entry of a function. They come last.
	FirstBody int
	// Switches has what turns each mutant on. A changed constant has one for each use.
	Switches map[int][]Switch
	// Unwatched has the folders of the packages whose tests can leave state
	// where the harness does not look.
	Unwatched map[string]bool
	// CanServe has the folders of the packages whose TestMain is the harness's.
	CanServe map[string]bool
	// Ginkgo has the folders of those whose test binaries take its flags.
	Ginkgo map[string]bool
}

// A Switch sets one site to one of its replacements or, for a constant, to a Value.
type Switch struct {
	Site, Variant int
	Value         string
}

// SwitchboardFiles returns the source of the switchboard and its harness, by
// path under the Switchboard folder.
func SwitchboardFiles() map[string][]byte {
	files := map[string][]byte{}
	// Reading what is embedded can't fail.
	_ = fs.WalkDir(switchboard, ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && !strings.HasSuffix(name, "_test.go") {
			files[strings.TrimPrefix(name, "switchboard/")], _ = switchboard.ReadFile(name)
		}
		return nil
	})
	return files
}

// Settings returns the files that tie each module's switchboard to the folder
// from which it takes its request.
func (p *Plan) Settings(folder string) map[string][]byte {
	files := map[string][]byte{}
	for _, module := range p.Modules {
		files[path.Join(module, Switchboard, "settings.go")] = fmt.Appendf(nil,
			"package switchboard\n\nconst (\n\tsites  = %d\n\tfolder = %q\n)\n", len(p.Sites), filepath.Clean(folder))
	}
	return files
}
