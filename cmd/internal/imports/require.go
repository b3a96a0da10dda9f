package imports

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/cupel/cupel/schema"
)

// Require checks that a source is among a policy's imports, direct or not. A
// git source without a ref accepts any version.
func Require(imports []schema.Import, source string) error {
	wanted, isGit, err := schema.ParseGitSource(source)
	if err != nil {
		return fmt.Errorf("--require-policy: %w", err)
	}
	if slices.ContainsFunc(imports, func(imported schema.Import) bool {
		got, gotGit, _ := schema.ParseGitSource(imported.Source)
		if !isGit || !gotGit {
			return imported.Source == path.Clean(filepath.ToSlash(source))
		}
		return got.Repository == wanted.Repository && got.Path == wanted.Path && (wanted.Ref == "" || got.Ref == wanted.Ref)
	}) {
		return nil
	}
	return fmt.Errorf("the policy does not import %s, which --require-policy asks for: add an import block with that source", source)
}
