package suggest

import (
	"testing"

	"github.com/cupel/cupel/engine/witness"
)

func TestAModuleIsKnownHoweverItsPathIsWritten(t *testing.T) {
	for own, other := range map[string]string{"./.": "./index.js", "./src": "./src/index.ts", "./lib/fee.js": "./lib/fee"} {
		s := &speller{file: "test/shop.js", loads: []load{{module: own, bindings: []binding{{local: "shop"}}}}}
		if got := s.name(witness.Value{Module: other, Text: "fee"}); got != "shop.fee" {
			t.Errorf("with %s, fee of %s is %s", own, other, got)
		}
	}
}
