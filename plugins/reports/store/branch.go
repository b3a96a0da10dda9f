package store

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/engine/remote"
)

const (
	// patience is how long a writer goes on while others keep getting ahead of it.
	patience = 15 * time.Minute
	// refusals is how often a push may fail although nobody else has written.
	refusals = 3
	// longestHistory is the number of commits after which a branch starts anew, with the same files.
	longestHistory = 1000
	// counter ends each commit's message while only cupel has written to the branch.
	counter = "Cupel-Commits: "
)

// A branch is where results go in a git repository.
type branch struct {
	*remote.Repository
	ref string
}

func push(ctx context.Context, call *engine.Call, config config, entry Entry) (err error) {
	repository, err := remote.Open(ctx, config.Git, call.Root, filepath.Join(call.CacheDir, "store"), gitEnvironment(call, config)...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, repository.Close()) }()
	b := branch{repository, "refs/heads/" + config.Branch}
	wait, refused := 100*time.Millisecond, 0
	for began := time.Now(); ; wait = min(2*wait, 20*time.Second) {
		seen := b.Refs[b.ref]
		if err = b.add(ctx, entry); err == nil {
			return nil
		}
		// Only a push shows the format of an empty repository.
		if strings.Contains(err.Error(), "hash algorithm") {
			err = errors.Join(err, b.UseSHA256(ctx))
		}
		// Writers that met must not come back at the same moment.
		time.Sleep(rand.N(wait))
		if b.List(ctx) != nil || b.Refs[b.ref] == seen {
			refused++
		} else {
			refused = 0
		}
		if refused == refusals || time.Since(began) > patience {
			return err
		}
	}
}

func gitEnvironment(call *engine.Call, config config) []string {
	env := []string{"GIT_AUTHOR_NAME=cupel", "GIT_AUTHOR_EMAIL=cupel@invalid", "GIT_COMMITTER_NAME=cupel", "GIT_COMMITTER_EMAIL=cupel@invalid"}
	if config.TokenEnv == "" {
		return env
	}
	// In the environment the token is on no command line. GitHub wants this user, and GitLab takes any.
	next, _ := strconv.Atoi(call.Getenv("GIT_CONFIG_COUNT"))
	credentials := base64.StdEncoding.EncodeToString([]byte("x-access-token:" + call.Getenv(config.TokenEnv)))
	return append(env, fmt.Sprint("GIT_CONFIG_COUNT=", next+1), fmt.Sprintf("GIT_CONFIG_KEY_%d=http.%s.extraHeader", next, config.Git),
		fmt.Sprintf("GIT_CONFIG_VALUE_%d=Authorization: Basic %s", next, credentials))
}

// add tries once to put an entry on top of the branch. It fails if another writer came first.
func (b branch) add(ctx context.Context, entry Entry) (err error) {
	git := func(input string, args ...string) (output string) {
		if err == nil {
			output, err = b.Git(ctx, strings.NewReader(input), args...)
		}
		return strings.TrimSpace(output)
	}
	var tip string
	var present []string
	commits := 0
	git("", "read-tree", "--empty")
	if b.Refs[b.ref] != "" && err == nil {
		// The other repositories' results stay on the server.
		tip, err = b.Fetch(ctx, b.ref, "--filter=blob:none")
		git("", "read-tree", tip)
		present = strings.Split(git("", "ls-tree", "-r", "-z", "--name-only", "--full-tree", tip, "--", entry.project()), "\x00")
		_, count, _ := strings.Cut(git("", "cat-file", "commit", tip), "\n"+counter)
		if commits, _ = strconv.Atoi(count); commits == 0 {
			commits = -1
		}
	}
	blob := git(string(entry.Content), "hash-object", "-w", "--stdin")
	changes := fmt.Sprintf("100644 %s\t%s\n", blob, entry.Path)
	for _, name := range entry.stale(append(present, entry.Path)) {
		changes += fmt.Sprintf("0 %s\t%s\n", strings.Repeat("0", len(blob)), name)
	}
	git(changes, "update-index", "--index-info")
	tree := git("", "write-tree", "--missing-ok")
	if err != nil || tip != "" && tree == git("", "rev-parse", tip+"^{tree}") {
		return err
	}
	message := "Add a result of " + entry.project() + " [skip ci]\n"
	if commits >= longestHistory && commits%longestHistory == 0 {
		// The lease makes this as safe as any other push. A protected branch refuses it, and keeps its history.
		root := git(message+"\n"+counter+"1", "commit-tree", "--no-gpg-sign", tree)
		if git("", "push", "--quiet", "--no-verify", "--force-with-lease="+b.ref+":"+tip, "origin", root+":"+b.ref); err == nil {
			return nil
		}
		err = nil
	}
	if commits >= 0 {
		message += "\n" + counter + strconv.Itoa(commits+1)
	}
	commit := []string{"commit-tree", "--no-gpg-sign", tree}
	if tip != "" {
		commit = append(commit, "-p", tip)
	}
	git("", "push", "--quiet", "--no-verify", "origin", git(message, commit...)+":"+b.ref)
	return err
}
