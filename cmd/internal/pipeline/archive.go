package pipeline

import (
	_ "embed"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
)

//go:embed install.sh
var installScript string

var comment = regexp.MustCompile(`(?m)^#.*\n`)

// fromArchive gives the shell lines that download cupel, check it, and put it on the PATH.
func (v view) fromArchive() []string {
	lines := []string{"cupel_folder=$(mktemp -d)", "(", "  set -- " + shellquote.Join(v.Archive, v.SHA256) + ` "$cupel_folder"`}
	for line := range strings.Lines(comment.ReplaceAllString(installScript, "")) {
		lines = append(lines, "  "+strings.TrimRight(line, "\r\n"))
	}
	onPath := `export PATH="$cupel_folder:$PATH"`
	if v.service == "github" {
		onPath = `echo "$cupel_folder" >>"$GITHUB_PATH"`
	}
	return []string{strings.Join(append(lines, ")", onPath), "\n")}
}

var (
	// The services would expand what has a dollar sign, each in its own way.
	archiveAddress = regexp.MustCompile(`^(https?://|file:///|/)[^\s$?]+(\.txt|\.tar\.gz)(\?[^\s$]*)?$`)
	checksum       = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

func isArchive(value cty.Value) error {
	address, err := url.Parse(value.AsString())
	if err == nil && address.User != nil {
		return fmt.Errorf("it holds credentials, which the CI files would repeat: put those in the runner's .netrc")
	}
	if err != nil || !archiveAddress.MatchString(value.AsString()) {
		return fmt.Errorf(`%q is not a URL or an absolute path that ends in .txt or .tar.gz, such as "https://files.example.com/cupel_1.2.3_checksums.txt"`, value.AsString())
	}
	return nil
}

func isChecksum(value cty.Value) error {
	if !checksum.MatchString(value.AsString()) {
		return fmt.Errorf("%q is not 64 digits and letters from a to f, as sha256sum prints them", value.AsString())
	}
	return nil
}

func checkArchive(block *schema.Block) error {
	switch has := func(field string) bool { return !block.Values[field].IsNull() }; {
	case has("archive") && !has("sha256"):
		return &schema.FieldError{Field: "archive", Problem: "it needs a checksum", Hint: "Add `sha256`, as sha256sum prints it for that file."}
	case has("sha256") && !has("archive"):
		return &schema.FieldError{Field: "sha256", Problem: "there is no `archive` for it to check", Hint: "Add that, or remove this."}
	case has("archive") && has("install"):
		return &schema.FieldError{Field: "archive", Problem: "`install` already says how cupel is installed", Hint: "Remove one of the two."}
	}
	return nil
}
