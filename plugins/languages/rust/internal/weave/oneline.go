package weave

import (
	"regexp"
	"strings"
)

var (
	// opening matches a character, or the start of a comment or a string.
	opening      = regexp.MustCompile(`'(?:\\.[^']*|[^\\'])'|//|/\*|\b([bc]?)r(#*)"|"`)
	stringRest   = regexp.MustCompile(`^(?s:\\.|[^\\"])*"`)
	commentEdge  = regexp.MustCompile(`/\*|\*/`)
	inString     = regexp.MustCompile(`\\\r?\n[ \t\r\n]*|\\.|\r?\n`)
	inRawString  = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\r\n", `\n`, "\n", `\n`)
	betweenLines = regexp.MustCompile(`\s*\n\s*`)
)

// oneLine writes code without line breaks, so that what follows it keeps its line.
func oneLine(code string) string {
	var out strings.Builder
	for {
		at := opening.FindStringSubmatchIndex(code)
		if at == nil {
			return out.String() + betweenLines.ReplaceAllString(code, " ")
		}
		out.WriteString(betweenLines.ReplaceAllString(code[:at[0]], " "))
		token, rest := code[at[0]:at[1]], code[at[1]:]
		switch {
		case token == "//":
			_, rest, _ = strings.Cut(rest, "\n")
			token, rest = " ", strings.TrimLeft(rest, " \t")
		case token == "/*":
			token, rest = " ", afterComment(rest)
		case token == `"`:
			content := stringRest.FindString(rest)
			token, rest = token+inString.ReplaceAllStringFunc(content, escapeBreak), rest[len(content):]
		case at[2] >= 0:
			var content string
			content, rest, _ = strings.Cut(rest, `"`+code[at[4]:at[5]])
			token = code[at[2]:at[3]] + `"` + inRawString.Replace(content) + `"`
		}
		out.WriteString(token)
		code = rest
	}
}

func escapeBreak(piece string) string {
	switch {
	case piece[0] != '\\':
		return `\n`
	case strings.Contains(piece, "\n"):
		return ""
	}
	return piece
}

// afterComment returns what follows a comment that is open. Comments nest.
func afterComment(code string) string {
	for depth := 1; depth > 0; {
		at := commentEdge.FindStringIndex(code)
		if at == nil {
			return ""
		}
		if depth--; code[at[0]] == '/' {
			depth += 2
		}
		code = code[at[1]:]
	}
	return code
}
