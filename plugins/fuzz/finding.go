package fuzz

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/cmdline"
	"github.com/cupel/cupel/schema"
)

// longestInline is the size up to which the replay command carries its input, so
// that one copied from a CI log needs no artifact.
const longestInline = 96

func (t target) describe(file []byte, failure Failure) *schema.FuzzFinding {
	finding := &schema.FuzzFinding{
		ID: t.causeOf(failure), Target: t.Name, Kind: failure.Kind,
		Error: failure.Message, Output: failure.Output, File: failure.File, Line: failure.Line,
		Input: append([]byte{}, file...), SeedFolder: t.SeedFolder,
	}
	if t.engine.Decode != nil {
		if input := t.engine.Decode(file); !bytes.Equal(input, file) {
			finding.Input, finding.Encoded = append([]byte{}, input...), file
		}
	}
	return finding
}

// causeOf is the same for crashes of one type on one line. Where a hang or a
// growing heap was stopped says too little to join two targets' findings.
func (t target) causeOf(failure Failure) string {
	if failure.Kind == schema.FindingCrash && failure.File != "" {
		return digest(failure.Type, failure.File, strconv.Itoa(failure.Line))
	}
	return digest(string(failure.Kind), t.ID)
}

// withoutDuplicates keeps the shortest input of each cause.
func withoutDuplicates(findings []schema.FuzzFinding) []schema.FuzzFinding {
	slices.SortFunc(findings, func(a, b schema.FuzzFinding) int { return strings.Compare(a.Target, b.Target) })
	kept := []schema.FuzzFinding{}
	for _, finding := range findings {
		at := slices.IndexFunc(kept, func(other schema.FuzzFinding) bool { return other.ID == finding.ID })
		if at < 0 {
			kept = append(kept, finding)
			continue
		}
		if len(finding.Input) < len(kept[at].Input) {
			kept[at], finding = finding, kept[at]
		}
		kept[at].AlsoIn = slices.Sorted(slices.Values(slices.Concat(kept[at].AlsoIn, finding.AlsoIn, []string{finding.Target})))
	}
	return kept
}

// save puts a finding's file among those of the output folder, and says how to replay it.
func save(call *engine.Call, finding *schema.FuzzFinding, files map[string][]byte) {
	content := finding.Input
	if finding.Encoded != nil {
		content = finding.Encoded
	}
	name := fmt.Sprintf("%s-%s", finding.Kind, digest(string(content)))
	finding.Saved = path.Join(stageType, fileName(call.Block.Name), fileName(finding.Target), fileName(name))
	files[finding.Saved] = content

	input := []string{"--base64=" + base64.StdEncoding.EncodeToString(content)}
	if len(content) > longestInline {
		input = []string{cmdline.Path(filepath.Join(call.Out, finding.Saved))}
	}
	finding.Replay = cmdline.Cupel(call.Session, "replay", append([]string{call.Block.Address, finding.Target}, input...)...)
}

var unsafeInFileName = regexp.MustCompile(`^\.+|[^\pL\pN._-]+`)

func fileName(name string) string { return unsafeInFileName.ReplaceAllString(name, "_") }

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}
