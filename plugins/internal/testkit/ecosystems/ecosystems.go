// Package ecosystems gives the tests of what all languages share the built-in ones.
package ecosystems

import (
	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/golang"
	"github.com/cupel/cupel/plugins/languages/java"
	"github.com/cupel/cupel/plugins/languages/javascript"
	"github.com/cupel/cupel/plugins/languages/php"
	"github.com/cupel/cupel/plugins/languages/python"
	"github.com/cupel/cupel/plugins/languages/rust"
)

// Languages are the built-in ones.
var Languages = []*engine.Language{golang.Language, python.Language, javascript.Language, php.Language, rust.Language, java.Language}
