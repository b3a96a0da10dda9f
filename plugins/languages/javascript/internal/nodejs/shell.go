package nodejs

import (
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/afero"
)

// shellToken matches an operator, a redirection, or a word with its quotes.
var shellToken = regexp.MustCompile(`&&|\|\||[;|&\n]|\d?[<>]+&?\s*[^\s;|&]+|(?:'[^']*'|"(?:\\.|[^"\\])*"|\$\([^)]*\)|\\.|[^\s;|&<>'"\\])+`)

var redirection = regexp.MustCompile(`^\d?[<>]`)

// split reads a script as sh would, and returns the words of each of its
// commands. What takes a command's output or follows its failure is left out.
func (p *scriptReader) split(script string) [][]string {
	commands, wanted := [][]string{nil}, true
	for _, token := range shellToken.FindAllString(script, -1) {
		switch {
		case token == "|" || token == "||":
			wanted = false
		case token == "&&" || token == ";" || token == "&" || token == "\n":
			commands, wanted = append(commands, nil), true
		case wanted && !redirection.MatchString(token):
			last := len(commands) - 1
			commands[last] = append(commands[last], p.expand(token)...)
		}
	}
	return commands
}

func (p *scriptReader) expand(token string) []string {
	if !strings.Contains(token, "'") && !strings.Contains(token, `\$`) && !strings.Contains(token, "$(") {
		token = os.Expand(token, func(name string) string {
			name, fallback, _ := strings.Cut(name, ":-")
			if value := p.getenv(name); value != "" {
				return value
			}
			return fallback
		})
	}
	words, _ := shellquote.Split(token)
	if len(words) != 1 || strings.ContainsAny(token, `'"\`) || !strings.ContainsAny(token, "*?[") {
		return words
	}
	// As in sh, ** is only *, and a pattern that matches nothing stays as it is.
	matches, _ := afero.Glob(p.project, path.Join(p.dir, token))
	if len(matches) == 0 {
		return words
	}
	for i, match := range matches {
		matches[i] = strings.TrimPrefix(strings.ReplaceAll(match, `\`, "/"), p.dir+"/")
	}
	return matches
}
