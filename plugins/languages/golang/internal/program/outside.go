package program

import (
	"bufio"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"os"

	"golang.org/x/tools/go/gcexportdata"
)

// outside has the packages that are read from the compiler's export data.
type outside struct {
	positions *token.FileSet
	// exports has the file of each import path.
	exports  map[string]string
	packages map[string]*types.Package
}

func newOutside(positions *token.FileSet) *outside {
	return &outside{positions, map[string]string{}, map[string]*types.Package{"unsafe": types.Unsafe}}
}

func (o *outside) learn(exports map[string]string) { maps.Copy(o.exports, exports) }

func (o *outside) read(path string) (*types.Package, error) {
	if known := o.packages[path]; known != nil && known.Complete() {
		return known, nil
	}
	if o.exports[path] == "" {
		return nil, fmt.Errorf("the go command could not build %s", path)
	}
	file, err := os.Open(o.exports[path])
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := gcexportdata.NewReader(bufio.NewReader(file)) //nolint:staticcheck // Before Go 1.28, export data comes only in archives.
	if err != nil {
		return nil, err
	}
	return gcexportdata.Read(data, o.positions, o.packages, path)
}

type importer func(path string) (*types.Package, error)

func (i importer) Import(path string) (*types.Package, error) { return i(path) }

func (p *Package) importPackage(path string) (*types.Package, error) {
	source := p.sources[path]
	switch {
	case source == nil:
		return p.outside.read(path)
	case !source.types.Complete():
		return nil, fmt.Errorf("%s is part of an import cycle", path)
	}
	return source.types, nil
}
