package phpproject

import "github.com/cupel/cupel/plugins/internal/testoutput/missing"

// MissingName is the ecosystem's.
var MissingName = missing.Phrases("",
	`Call to undefined (?:function|method) (?:\S*[\\:])?(\w+)`,
	`(?:Class|Interface|Trait|Enum) ["'](?:\S*\\)?(\w+)["'] (?:not found|does not exist)`,
	`Undefined (?:constant|property:) "?(?:\S*[\\:$])?(\w+)`,
	`Unknown named parameter \$(\w+)|Too few arguments to function`,
)
