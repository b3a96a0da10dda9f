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
	language, uses := p.Plugins.LanguageOf(file), p.referenceTo(file)
	p.users[file] = slices.DeleteFunc(slices.Clone(p.files), func(user string) bool {
		if user == file || language != nil && p.Plugins.LanguageOf(user) != language || !mayUseFiles(user) {
			return true
		}
		return !uses(user, p.text(user))
	})
	return p.users[file]
}

func (p *project) referenceTo(file string) reference {
	if p.references[file] == nil {
		if language := p.Plugins.LanguageOf(file); language != nil && language.Ecosystem.Users != nil {
			p.references[file] = language.Ecosystem.Users(p, file)
		} else {
			p.references[file] = p.mention(file)
		}
	}
	return p.references[file]
}

// onlyTestCodeUses reports whether one of a file's users needs it only for the tests that stand in that user.
func (p *project) onlyTestCodeUses(file, user string) bool {
	language, text := p.Plugins.LanguageOf(user), p.text(user)
	if language == nil || language.TestCode == nil || len(text) == 0 || p.ByName(user) {
		return false
	}
	var rest []byte
	code, from := language.TestCode(p, user), 0
	for _, r := range code.Ranges {
		if len(r.Places) > 0 {
			rest, from = append(rest, text[from:max(from, r.Start)]...), r.End
		}
	}
	return code.Whole || from > 0 && !p.referenceTo(file)(user, append(rest, text[from:]...))
}

var passive = regexp.MustCompile(`\.(rst|adoc|lock|in|map|png|jpe?g|gif|ico|svg|pdf|zip|gz|woff2?)$|(^|/)\.`)

// mayUseFiles is false of data and documents, in which a name loads nothing.
func mayUseFiles(file string) bool {
	return !slices.Contains(dataFormats, path.Ext(file)) && !passive.MatchString(file)
}

// mention finds a file by its name, by its stem or folder in quotes, or by a pattern that embeds its kind.
func (p *project) mention(file string) reference {
	pattern := `(^|[^\w.-])` + regexp.QuoteMeta(path.Base(file)) + `\b|["'/]` + regexp.QuoteMeta(stem(file)) + `["']`
	clues := []string{stem(file)}
	if extension := path.Ext(file); extension != "" {
		pattern, clues = pattern+`|go:embed .*\*`+regexp.QuoteMeta(extension), append(clues, "go:embed")
	}
	// The name of a folder of code is in every import of that code.
	dir := path.Dir(file)
	if dir != "." && !slices.ContainsFunc(p.files, func(other string) bool { return path.Dir(other) == dir && p.Plugins.LanguageOf(other) != nil }) {
		pattern += "|(?:[\"'`/]|go:embed )" + regexp.QuoteMeta(path.Base(dir)) + "([\"'`\\n]|/([^\\w]|$))"
		clues = append(clues, path.Base(dir))
	}
	named := regexp.MustCompile(strings.ToValidUTF8(pattern, "."))
	return func(_ string, text []byte) bool {
		return slices.ContainsFunc(clues, func(clue string) bool { return bytes.Contains(text, []byte(clue)) }) && named.Match(text)
	}
}
