package weave

import (
	"fmt"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cupel/cupel/plugins/languages/golang/internal/gotool"
	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
)

// sureUses keep an import in use where its name stands only in a string or a comment.
var sureUses = map[string]string{board: "\nvar _ = " + board + ".Step\n", harness: "\nvar _ = " + harness + ".Join\n"}

// writePackage returns the files of a package that weaving changes.
func writePackage(pkg *program.Package, sites map[*program.File][]*knot) map[string][]byte {
	written, joined := map[string][]byte{}, false
	for _, file := range pkg.Files {
		if file.Embedded || len(file.Errors) > 0 && len(file.Syntax.Decls) == 0 {
			continue
		}
		added := imports{board: boardOf(pkg)}
		knots := slices.Concat(sites[file], stepCounters(file), testMarkers(file, added))
		body := file.Offset(file.Syntax.Name.End())
		text := render(file, added, knots, body, len(file.Text)).String() + watchVariables(file)
		if file.Role != program.Code && !joined {
			text, joined = text+joinBoards(pkg, added), true
		}
		// The imports go on the package clause's line, so that no line moves.
		head := file.Text[:body]
		for _, name := range slices.Sorted(maps.Keys(added)) {
			if strings.Contains(text, name+".") {
				head, text = head+fmt.Sprintf("; import %s %q", name, added[name].Path()), text+sureUses[name]
			}
		}
		if head+text != file.Text {
			written[file.Path] = []byte(head + text)
		}
	}
	return written
}

// boardOf stands for the switchboard of a package's module.
func boardOf(pkg *program.Package) *types.Package {
	return types.NewPackage(path.Join(pkg.Module.Path, gotool.Switchboard), "switchboard")
}
