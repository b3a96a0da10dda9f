package schema

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func (r *reader) readImports(from *file) {
	names := map[string]hcl.Range{}
	for _, block := range from.body.Blocks {
		if block.Type != "import" || !r.checkLabels(block, "NAME") {
			continue
		}
		if first, taken := names[block.Labels[0]]; taken {
			r.fail(block.DefRange(), "Duplicate import", "The import at %s has this name. Rename one of them.", Place(first))
		}
		names[block.Labels[0]] = block.DefRange()
		r.checkNames(block.Body, "an import block", []string{"source", "sha256", "variables"}, nil)
		if block.Body.Attributes["source"] == nil {
			r.fail(block.DefRange(), "Missing source", "Set source to a path, or to git::REPOSITORY//FILE?ref=REF.")
		} else if imported := r.readImport(from, block); imported != nil {
			from.imported[imported] = true
			maps.Copy(from.imported, imported.imported)
		}
	}
}

func (r *reader) readImport(from *file, block *hclsyntax.Block) *file {
	source := r.literal(block.Body.Attributes["source"])
	if source == "" {
		return nil
	}
	pin := strings.ToLower(r.literal(block.Body.Attributes["sha256"]))
	at := block.Body.Attributes["source"].Expr.Range()
	target, err := locate(from, source, pin)
	switch {
	case err != nil:
		r.fail(at, "Invalid source", "%s A source is a path, or git::REPOSITORY//FILE?ref=REF.", sentence(err.Error()))
		return nil
	case slices.Contains(r.open, target.name):
		r.fail(at, "Import cycle", "%s imports %s. Remove one of these imports.", strings.Join(r.open, " imports "), target.name)
		return nil
	case len(r.open) > maxImportDepth || len(r.imports) >= maxImports:
		r.fail(at, "Too many imports", "Imports may go %d deep, and a policy may have %d in all.", maxImportDepth, maxImports)
		return nil
	}
	if target.git != nil && r.options.Draft != nil {
		target.text, err = r.options.Draft(*target.git)
	}
	if target.text != nil {
		pin = Checksum(target.text)
	} else if err == nil {
		target.text, err = r.fetch(target)
	}
	if err != nil {
		r.fail(at, "Can't read the import", "%s", sentence(err.Error()))
		return nil
	}
	sum := Checksum(target.text)
	if pin != "" && pin != sum {
		r.fail(block.Body.Attributes["sha256"].Expr.Range(), "The import has changed", "Its sha256 is now %q. `cupel update --check` shows the change. Review it before you put that here.", sum)
		return nil
	}
	if pin == "" && target.git != nil && !target.git.IsCommit() {
		r.fail(at, "The import is not pinned", "A tag or a branch can move. Add sha256 = %q, or use a full commit id as the ref.", sum)
		return nil
	}
	if _, seen := r.parsed[target.name]; !seen {
		record := Import{Name: block.Labels[0], Source: filepath.ToSlash(target.name), SHA256: sum}
		if target.git != nil {
			record.Version = target.git.Ref
		} else if relative, err := filepath.Rel(filepath.Dir(r.open[0]), target.name); err == nil && !filepath.IsAbs(source) {
			record.Source = filepath.ToSlash(relative)
		}
		r.imports = append(r.imports, record)
		r.read(target)
	}
	if index := slices.IndexFunc(r.files, func(f *file) bool { return f.name == target.name }); index >= 0 {
		return r.files[index]
	}
	return nil
}

// locate names the file that a source means. A path starts at the importing
// file, and so stays in its repository if that came from git.
func locate(from *file, source, pin string) (*file, error) {
	git, isGit, err := ParseGitSource(source)
	switch {
	case err != nil:
		return nil, err
	case isGit && git.Ref == "":
		return nil, errors.New("it names no ref")
	case !isGit && strings.Contains(source, "://"):
		return nil, errors.New("an address must start with git:: and name a file")
	case !isGit && from.git == nil && filepath.IsAbs(source):
		return &file{name: filepath.Clean(source)}, nil
	case !isGit && from.git == nil:
		return &file{name: filepath.Join(filepath.Dir(from.name), source)}, nil
	case !isGit:
		git = *from.git
		if git.Path = path.Join(path.Dir(git.Path), source); path.IsAbs(source) || !fs.ValidPath(git.Path) {
			return nil, errors.New("it leaves the repository of the file that imports it")
		}
	}
	git.SHA256 = pin
	return &file{name: git.String(), git: &git}, nil
}

func (r *reader) fetch(target *file) ([]byte, error) {
	switch {
	case target.git == nil:
		text, err := ReadFile(r.fsys, target.name)
		if errors.Is(err, fs.ErrNotExist) {
			err = errors.New("there is no file " + target.name + ". A path starts at the folder of the file that imports it")
		}
		return text, err
	case r.options.Fetch == nil:
		return nil, errors.New("this program imports only from paths")
	}
	return r.options.Fetch(*target.git)
}
