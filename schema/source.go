package schema

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"net/url"
	"strings"
)

// A GitSource names one file of a git repository. It is written
// git::REPOSITORY//PATH?ref=REF.
type GitSource struct {
	Repository string
	Path       string
	Ref        string
	// SHA256 is the Checksum that the policy expects, if it gives one.
	SHA256 string
}

const gitPrefix = "git::"

// ParseGitSource reads the source of an import. It reports false for a path.
// Ref is empty when the source names none.
func ParseGitSource(text string) (source GitSource, isGit bool, err error) {
	rest, isGit := strings.CutPrefix(text, gitPrefix)
	if !isGit {
		return source, false, nil
	}
	rest, query, _ := strings.Cut(rest, "?")
	options, err := url.ParseQuery(strings.ReplaceAll(query, "+", "%2B"))
	source.Ref = options.Get("ref")
	if options.Del("ref"); err != nil || len(options) > 0 {
		return source, true, errors.New("only ref=REF may follow the question mark")
	}
	split := strings.LastIndex(rest, "//")
	if split <= 0 || rest[split-1] == ':' {
		return source, true, errors.New("two slashes must stand between the repository and the file")
	}
	source.Repository, source.Path = rest[:split], rest[split+2:]
	if address, err := url.Parse(source.Repository); err == nil {
		if _, hasPassword := address.User.Password(); hasPassword {
			return source, true, errors.New("it holds a password, which results would repeat: give that to a git credential helper")
		}
	}
	switch {
	case !fs.ValidPath(source.Path) || source.Path == ".":
		return source, true, errors.New("the path must name a file inside the repository")
	case strings.HasPrefix(source.Repository, "-") || strings.HasPrefix(source.Ref, "-") || strings.ContainsAny(source.Ref, ": *^~"):
		return source, true, errors.New("git would not take that repository and ref as names")
	}
	return source, true, nil
}

// String writes the source as a policy does.
func (s GitSource) String() string {
	return gitPrefix + s.Repository + "//" + s.Path + "?ref=" + s.Ref
}

// IsCommit reports whether Ref is a full commit id, which can't move.
func (s GitSource) IsCommit() bool {
	_, err := hex.DecodeString(s.Ref)
	return err == nil && (len(s.Ref) == 40 || len(s.Ref) == 64)
}

// Checksum is the SHA-256 of a policy file, the same however a checkout ends its lines.
func Checksum(text []byte) string {
	sum := sha256.Sum256(plainText(text))
	return hex.EncodeToString(sum[:])
}
