// Package missing knows how the common languages say that a name, module or
// parameter does not exist.
package missing

import "regexp"

// Each phrase captures the name, where the message has one.
var phrases = compile(
	// Python
	`No module named '(?:[\w.]*\.)?(\w+)'`,
	`cannot import name '(\w+)'`,
	`name '(\w+)' is not defined`,
	`(?:module '[\w.]+'|type object '\w+'|'\w+' object) has no attribute '(\w+)'`,
	`does not have the attribute '(\w+)'`,
	`\bhasattr\(.*, ['"](\w+)['"]\)`,
	`unexpected keyword argument '(\w+)'`,
	`\(\) takes .*arguments?.* given|\(\) takes no arguments|\(\) missing \d+ required`,
	// JavaScript
	`([\w$]+)\)? is not (?:a function|a constructor|defined)`,
	`Cannot find (?:module|package) '(?:[^']*/)?([^'./]*)`,
	`does not provide an export named '([\w$]+)'`,
	// PHP
	`Call to undefined (?:function|method) (?:\S*[\\:])?(\w+)`,
	`(?:Class|Interface|Trait|Enum) ["'](?:\S*\\)?(\w+)["'] (?:not found|does not exist)`,
	`Undefined (?:constant|property:) "?(?:\S*[\\:$])?(\w+)`,
	`Unknown named parameter \$(\w+)|Too few arguments to function`,
	// Go
	`undefined: (?:\w+\.)?(\w+)`,
	`has no field or method (\w+)`,
	`unknown field (\w+) in struct literal|(?:too many|not enough) arguments in call`,
	// Java, Ruby, Rust and shells
	`NoSuch(?:Method|Field)(?:Error|Exception)|NoClassDefFoundError|ClassNotFoundException|cannot find symbol`,
	"undefined (?:local variable or )?method [`'](\\w+)",
	`uninitialized constant (?:\S*:)?(\w+)|cannot load such file|wrong number of arguments|unknown keyword`,
	"(?:cannot find \\w+|no method named|unresolved import) `(?:\\S*:)?(\\w+)`",
	`(\w+): (?:command )?not found`,
)

// Asking nothing for a member is a bug in the code, not a name that is missing.
var onNothing = regexp.MustCompile("'NoneType' object has no attribute|undefined method [`']\\S+' for nil")

func compile(patterns ...string) []*regexp.Regexp {
	compiled := make([]*regexp.Regexp, len(patterns))
	for i, pattern := range patterns {
		compiled[i] = regexp.MustCompile(pattern)
	}
	return compiled
}

// Name reports whether a message says that something does not exist, and gives
// its unqualified name if the message does.
func Name(message string) (name string, ok bool) {
	message = onNothing.ReplaceAllString(message, "")
	for _, phrase := range phrases {
		if match := phrase.FindStringSubmatch(message); match != nil {
			if len(match) > 1 {
				name = match[1]
			}
			return name, true
		}
	}
	return "", false
}
