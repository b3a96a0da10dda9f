// Package store is the report that keeps results where the dashboard finds them: in a git branch or a folder.
package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/atomicfile"
	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/schema"
)

// DefaultBranch holds the results unless the policy names another.
const DefaultBranch = "cupel-results"

// Report is `report "store" "NAME"`.
var Report = &engine.Report{
	Kind: schema.Kind{
		Name: "store",
		Doc:  "Keeps a short form of result.json in a git branch or a folder, for `cupel dashboard`. It thins out the project's older runs.",
		Fields: []schema.Field{
			{Name: "git", Type: cty.String, Check: isAddress, Doc: "The address of the repository to write to."},
			{Name: "branch", Type: cty.String, Default: cty.StringVal(DefaultBranch), Check: isBranch, Doc: "Its branch, which is made if need be."},
			{Name: "token_env", Type: cty.String, Doc: "The environment variable with a token that may push over HTTPS. When left out, git's own credentials are used."},
			{Name: "folder", Type: cty.String, Doc: "A folder to write to instead, absolute or from the project."},
		},
		Check: func(block *schema.Block) error {
			if block.Values["git"].IsNull() == block.Values["folder"].IsNull() {
				return errors.New("it takes either git or folder")
			}
			return nil
		},
	},
	Sends: true,
	Secrets: func(block *schema.Block) []string {
		var config config
		_ = block.Decode(&config) // The policy's check has given every field its type.
		return strings.Fields(config.TokenEnv)
	},
	Write: write,
}

type config struct {
	Git, Branch, Folder string
	TokenEnv            string `json:"token_env"`
}

func isAddress(value cty.Value) error {
	if address, err := url.Parse(value.AsString()); err == nil {
		if _, hasPassword := address.User.Password(); hasPassword {
			return errors.New("it holds a password, which messages would repeat: name its variable in token_env")
		}
	}
	if value.AsString() == "" || strings.HasPrefix(value.AsString(), "-") {
		return errors.New(`it takes an address that git can push to, such as "https://git.example.com/platform/results.git"`)
	}
	return nil
}

var branchName = regexp.MustCompile(`^\w[\w-]*([./]\w[\w-]*)*$`)

func isBranch(value cty.Value) error {
	if !branchName.MatchString(value.AsString()) {
		return fmt.Errorf("%q is not a name of letters, digits and dashes, in parts joined by / or a dot", value.AsString())
	}
	return nil
}

func write(ctx context.Context, call *engine.Call, results *engine.Results) (map[string][]byte, error) {
	var config config
	if err := call.Block.Decode(&config); err != nil {
		return nil, err
	}
	say := func(format string, args ...any) { call.Observer.Say(call.Block.Address, fmt.Sprintf(format, args...)) }
	entry, err := NewEntry(results.Result)
	if err != nil {
		return nil, err
	}
	place := config.Folder
	if config.Git != "" {
		place = "the branch " + config.Branch + " of " + config.Git
	}
	switch {
	case call.DryRun:
		_, err = fmt.Fprintln(call.Stdout, console.Line(fmt.Sprintf("%s would store %s (%d bytes) in %s", call.Block.Address, entry.Path, len(entry.Content), place)))
		return nil, err
	case config.Git == "":
		err = entry.writeTo(config.Folder, call.Root)
	case config.TokenEnv != "" && call.Getenv(config.TokenEnv) == "" && call.Run.Event == schema.EventPullRequest:
		say("%s is not set, as in a fork's pull request, so the result is not stored", config.TokenEnv)
		return nil, nil
	case config.TokenEnv != "" && call.Getenv(config.TokenEnv) == "":
		err = fmt.Errorf("%s is not set", config.TokenEnv)
	default:
		err = push(ctx, call, config, entry)
	}
	if err != nil {
		return nil, fmt.Errorf("can't store the result in %s: %w", place, err)
	}
	say("stored the result in %s", place)
	return nil, nil
}

// writeTo needs no lock: each run has a file of its own, and all agree on which others are stale.
func (e Entry) writeTo(folder, root string) error {
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(root, folder)
	}
	if err := atomicfile.Write(filepath.Join(folder, filepath.FromSlash(e.Path)), e.Content, 0o644); err != nil {
		return err
	}
	present, err := fs.Glob(os.DirFS(folder), e.project()+"/*/"+engine.ResultFile)
	for _, name := range e.stale(present) {
		err = errors.Join(err, os.RemoveAll(filepath.Dir(filepath.Join(folder, filepath.FromSlash(name)))))
	}
	return err
}
