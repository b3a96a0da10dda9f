// Package phpunit has moved.
//
// Deprecated: import github.com/cupel/cupel/plugins/languages/php/phpunit.
package phpunit

import "github.com/cupel/cupel/plugins/languages/php/phpunit"

// Runner is that of the new package.
var Runner = phpunit.Runner
