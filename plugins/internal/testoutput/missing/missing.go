// Package missing recognises the messages which say that a name, module or parameter does not exist.
package missing

import (
	"cmp"
	"regexp"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
)

// Phrases returns an engine.Ecosystem's MissingName. Each phrase captures the name, where the
// message has one. What matches except, which may be empty, is a bug in the code and no such message.
func Phrases(except string, patterns ...string) func(message string) (name string, ok bool) {
	excepted := regexp.MustCompile(cmp.Or(except, `^$`))
	phrases := lo.Map(patterns, func(pattern string, _ int) *regexp.Regexp { return regexp.MustCompile(pattern) })
	return func(message string) (string, bool) {
		message = excepted.ReplaceAllString(message, "")
		for _, phrase := range phrases {
			if match := phrase.FindStringSubmatch(message); match != nil {
				return lo.NthOrEmpty(match, 1), true
			}
		}
		return "", false
	}
}

// inOtherLanguages knows Ruby and shells, which only the command runner serves.
var inOtherLanguages = Phrases("undefined method [`']\\S+' for nil",
	"undefined (?:local variable or )?method [`'](\\w+)",
	`uninitialized constant (?:\S*:)?(\w+)|cannot load such file|wrong number of arguments|unknown keyword`,
	`(\w+): (?:command )?not found`,
)

// Name asks each language about a message, and gives the unqualified name if the message does.
func Name(languages []*engine.Language, message string) (name string, ok bool) {
	for _, language := range languages {
		if ask := language.Ecosystem.MissingName; ask != nil {
			if name, ok := ask(message); ok {
				return name, true
			}
		}
	}
	return inOtherLanguages(message)
}
