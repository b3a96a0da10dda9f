package libfuzzer

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/cupel/cupel/plugins/fuzz"
)

var fuzzAffix = regexp.MustCompile(`^fuzz[_-]|[._-]fuzz(er)?$`)

// Target describes a file that is one target.
func Target(file string) []fuzz.Target {
	return []fuzz.Target{{ID: file, Name: file, File: file, SeedFolder: path.Join(path.Dir(file), "corpus", names(file)[0])}}
}

// names are what a project may call the target in a file: fuzz_parse and parse.
func names(file string) []string {
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return slices.Compact([]string{stem, fuzzAffix.ReplaceAllString(stem, "")})
}

// seedFolders returns the target's own folders of seeds, and the shared ones that
// hold files and not only other targets' folders.
func (f *Fuzzer) seedFolders() []string {
	var folders []string
	for _, shared := range []string{"corpus", "corpora", "seeds", "seed_corpus"} {
		entries, _ := os.ReadDir(f.beside(shared))
		if slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return !entry.IsDir() }) {
			folders = append(folders, f.beside(shared))
			continue
		}
		for _, name := range names(f.Job.Target.ID) {
			folders = append(folders, f.beside(shared, name))
		}
	}
	for _, name := range names(f.Job.Target.ID) {
		folders = append(folders, f.beside(name+"_corpus"), f.beside(name+"_seed_corpus"), f.beside(name+"_seeds"))
	}
	folders = lo.Uniq(append(folders, filepath.Join(f.Job.Suite.Workspace.Dir, f.Job.Target.SeedFolder)))
	return slices.DeleteFunc(folders, func(folder string) bool {
		info, err := os.Stat(folder)
		return err != nil || !info.IsDir()
	})
}

func (f *Fuzzer) dictionary() (string, bool) {
	for _, name := range names(f.Job.Target.ID) {
		if _, err := os.Stat(f.beside(name + ".dict")); err == nil {
			return f.beside(name + ".dict"), true
		}
	}
	return "", false
}

func (f *Fuzzer) beside(elements ...string) string {
	return filepath.Join(f.Job.Suite.Workspace.Dir, path.Dir(f.Job.Target.ID), filepath.Join(elements...))
}

// Home returns the folder in which a target runs, relative to the project: the
// nearest one above it that has one of these files, or else the test's.
func Home(job fuzz.Job, manifests ...string) string {
	for dir := path.Dir(job.Target.File); dir != "." && dir != job.Suite.Dir; dir = path.Dir(dir) {
		for _, manifest := range manifests {
			if _, found := job.Suite.Workspace.Snapshot.Entry(path.Join(dir, manifest)); found {
				return dir
			}
		}
	}
	return job.Suite.Dir
}
