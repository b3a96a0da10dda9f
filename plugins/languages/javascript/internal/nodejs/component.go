package nodejs

import (
	"path"
	"regexp"
	"slices"
)

// Components are the extensions of files that hold scripts among markup.
var Components = []string{".vue", ".svelte"}

// IsComponent reports whether a file is one of those.
func IsComponent(file string) bool { return slices.Contains(Components, path.Ext(file)) }

var (
	// scriptTag also matches the markup in which a script is not the component's own.
	scriptTag = regexp.MustCompile(`(?s)<!--.*?-->|<svelte:head>.*?</svelte:head>|<template\b.*</template>|` +
		`<script((?:\s(?:"[^"]*"|'[^']*'|[^"'>])*)?)>(.*?)</script\s*>`)
	otherScript = regexp.MustCompile(`\b(src\s*=|lang\s*=\s*["']?coffee|type\s*=\s*["']?[\w/+-]*(json|importmap|template))`)
	perModule   = regexp.MustCompile(`\bmodule\b`)
	perInstance = regexp.MustCompile(`\bsetup\b`)
)

// A Script is the code between a component's script tags.
type Script struct {
	Start, End int
	attributes []byte
}

// Scripts returns those of a component, in order.
func Scripts(text []byte) (scripts []Script) {
	for _, match := range scriptTag.FindAllSubmatchIndex(text, -1) {
		if match[2] >= 0 && !otherScript.Match(text[match[2]:match[3]]) {
			scripts = append(scripts, Script{match[4], match[5], text[match[2]:match[3]]})
		}
	}
	return scripts
}

// withFooter ends a file's code with a footer. Of a component's two scripts it takes the one that both can see.
func withFooter(name string, text, footer []byte) []byte {
	end := len(text)
	if IsComponent(name) {
		for i, script := range Scripts(text) {
			if i == 0 || perModule.Match(script.attributes) || path.Ext(name) == ".vue" && !perInstance.Match(script.attributes) {
				end = script.End
			}
		}
	}
	return slices.Concat(text[:end], footer, text[end:])
}
