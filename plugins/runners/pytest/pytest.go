// Package pytest has moved.
//
// Deprecated: import github.com/cupel/cupel/plugins/languages/python/pytest.
package pytest

import "github.com/cupel/cupel/plugins/languages/python/pytest"

// Runner is that of the new package.
var Runner = pytest.Runner
