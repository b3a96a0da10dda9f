package imports

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/cupel/cupel/engine/remote"
	"github.com/cupel/cupel/schema"
)

// Move returns the pin of an import from git at another ref, or at the latest if that is empty.
func Move(ctx context.Context, pin Pin, ref, root, cacheDir string) (Pin, error) {
	source, _, err := schema.ParseGitSource(pin.Source)
	if err != nil {
		return pin, err
	}
	folder, wasTag := filepath.Join(cacheDir, "imports"), false
	if ref == "" {
		repository, err := remote.Open(ctx, source.Repository, root, folder)
		if err != nil {
			return pin, fmt.Errorf("git can't list the versions of %s: %w", source.Repository, err)
		}
		if err := repository.Close(); err != nil {
			return pin, err
		}
		if ref = latest(source, repository.Refs); ref == "" {
			return pin, errors.New("the repository has no release or default branch to follow: name a ref with --to")
		}
		wasTag = ref == source.Ref && repository.Refs["refs/tags/"+ref] != ""
	}
	source.Ref = ref
	// A ref from the command line gets the checks of one in a policy.
	if source, _, err = schema.ParseGitSource(source.String()); err != nil {
		return pin, err
	}
	text, err := fetch(ctx, source, root, folder)
	if err != nil {
		return pin, err
	}
	moved := Pin{pin.Name, source.String(), schema.Checksum(text)}
	switch {
	case wasTag && pin.SHA256 != "" && moved.SHA256 != pin.SHA256:
		return pin, fmt.Errorf("the tag %s was moved to another text. If its owners meant that, take it with --to %[1]s", ref)
	case source.IsCommit() && pin.SHA256 == "":
		moved.SHA256 = ""
	}
	return moved, nil
}

// versioned splits a tag such as "python/v1.2" before its version.
var versioned = regexp.MustCompile(`^(.*?)(\d+(?:\.\d+)*(?:[-+][\w.+-]+)?)$`)

func release(tag string) (series string, number *version.Version) {
	if match := versioned.FindStringSubmatch(tag); match != nil {
		number, _ = version.NewVersion(match[2])
		return match[1], number
	}
	return "", nil
}

// latest returns the ref that follows a source's. A tag leads to the highest release of its series,
// a release's commit to that release's commit, and another commit to the default branch's. A branch stays.
func latest(source schema.GitSource, refs map[string]string) string {
	var tags []string
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		if tag, isTag := strings.CutPrefix(name, "refs/tags/"); isTag {
			tags = append(tags, tag)
		}
	}
	if !source.IsCommit() {
		if refs["refs/heads/"+source.Ref] != "" {
			return source.Ref
		}
		return highest(source.Ref, tags)
	}
	for _, tag := range tags {
		if _, number := release(tag); number != nil && strings.EqualFold(refs["refs/tags/"+tag], source.Ref) {
			return refs["refs/tags/"+highest(tag, tags)]
		}
	}
	return refs["HEAD"]
}

func highest(best string, tags []string) string {
	series, most := release(best)
	for _, tag := range tags {
		if other, number := release(tag); most != nil && number != nil && other == series && number.Prerelease() == "" && number.GreaterThan(most) {
			best, most = tag, number
		}
	}
	return best
}
