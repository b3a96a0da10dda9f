package sides

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A reference tells whether a file, with its text, uses one certain other file.
type reference func(user string, text []byte) bool

// usersOf returns the files that import a module, or that name any other file.
func (p *project) usersOf(file string) []string {
	if users, known := p.users[file]; known {
		return users
	}
	language, uses := p.Plugins.LanguageOf(file), mention(file)
	if language != nil && language.Ecosystem.Users != nil {
		uses = language.Ecosystem.Users(p, file)
	}
	p.users[file] = slices.DeleteFunc(slices.Clone(p.files), func(user string) bool {
		if user == file || language != nil && p.Plugins.LanguageOf(user) != language || !mayUseFiles(user) {
			return true
		}
		return !uses(user, p.text(user))
	})
	return p.users[file]
}

var passive = regexp.MustCompile(`\.(rst|adoc|lock|in|map|png|jpe?g|gif|ico|svg|pdf|zip|gz|woff2?)$|(^|/)\.`)

// mayUseFiles is false of data and documents, in which a name loads nothing.
func mayUseFiles(file string) bool { return !isData(file) && !passive.MatchString(file) }

// mention finds a file by its name, by its stem or folder in quotes, or by a pattern for its kind.
func mention(file string) reference {
	pattern := `(^|[^\w.-])` + regexp.QuoteMeta(path.Base(file)) + `\b|["'/]` + regexp.QuoteMeta(stem(file)) + `["']`
	clues := []string{stem(file)}
	if extension := path.Ext(file); extension != "" && path.Dir(file) != "." {
		folder := path.Base(path.Dir(file))
		pattern += "|(?:[\"'`/]|go:embed )" + regexp.QuoteMeta(folder) + "([\"'`\\n]|/([^\\w]|$))|go:embed .*\\*" + regexp.QuoteMeta(extension)
		clues = append(clues, folder, "go:embed")
	}
	named := regexp.MustCompile(strings.ToValidUTF8(pattern, "."))
	return func(_ string, text []byte) bool {
		return slices.ContainsFunc(clues, func(clue string) bool { return bytes.Contains(text, []byte(clue)) }) && named.Match(text)
	}
}
