package record

import (
	"strings"
	"testing"
)

func FuzzName(f *testing.F) {
	f.Add("R\x03Ada")
	f.Fuzz(func(t *testing.T, record string) {
		if name, err := Name(record); err == nil && !strings.Contains(record, name) {
			t.Errorf("the name %q is not in the record", name)
		}
	})
}
