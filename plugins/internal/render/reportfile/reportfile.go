// Package reportfile is the `path` field of the reports that write a file.
package reportfile

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
)

var reserved = []string{".", ".gitignore", "result.json", "summary.md", "mutation.json", "survivors.md", "report.html"}

// Field returns the field. With an empty fallback it has no default.
func Field(doc, fallback string) schema.Field {
	field := schema.Field{Name: "path", Doc: doc, Type: cty.String, Check: check}
	if fallback != "" {
		field.Default = cty.StringVal(fallback)
	}
	return field
}

func check(value cty.Value) error {
	name := value.AsString()
	if !filepath.IsLocal(name) || strings.HasSuffix(name, "/") {
		return fmt.Errorf("%q is not a file inside the output folder. Use a relative path, and --out to move the folder", name)
	}
	if slices.Contains(reserved, strings.ToLower(path.Clean(name))) {
		return fmt.Errorf("cupel writes %q itself. Choose another name", name)
	}
	return nil
}
