package suggest

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/samber/lo"

	"github.com/cupel/cupel/schema"
)

// PatchFile is the name of the patch in the output folder.
const PatchFile = "suggested.patch"

// Diff gives the change to one file. Without git's own header, `git apply` takes
// its path from the folder in which it runs, which may lie below the top of the repository.
func Diff(file string, before, after []byte) schema.SuggestedPatch {
	name := func(side string) string {
		name := path.Join(side, file)
		if strings.ContainsAny(name, "\"\\\n\t") {
			return strconv.Quote(name)
		}
		return name + lo.Ternary(strings.Contains(name, " "), "\t", "")
	}
	return schema.SuggestedPatch{Path: file, Patch: udiff.Unified(name("a"), name("b"), string(before), string(after))}
}

// Patch joins the changes to several files. Of two to the same file, the later counts.
func Patch(files []schema.SuggestedPatch) []byte {
	files = lo.Values(lo.KeyBy(files, func(file schema.SuggestedPatch) string { return file.Path }))
	slices.SortFunc(files, func(a, b schema.SuggestedPatch) int { return strings.Compare(a.Path, b.Path) })
	return []byte(strings.Join(lo.Map(files, func(file schema.SuggestedPatch, _ int) string { return file.Patch }), ""))
}
