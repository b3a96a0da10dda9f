package gotool

import (
	"path"
	"path/filepath"

	"golang.org/x/mod/modfile"
)

// Anchor makes the workspace's go.mod and go.work files lead where they do in
// the user's tree: a relative path out of the project becomes absolute, and an
// absolute path into it becomes relative. It returns what it wrote.
func (p *Project) Anchor() (map[string][]byte, error) {
	written := map[string][]byte{}
	for _, file := range p.moduleFiles() {
		dir := path.Dir(file)
		if _, vendored := p.Workspace.Snapshot.Entry(path.Join(dir, "vendor/modules.txt")); vendored && path.Base(file) == "go.mod" {
			// The copy in vendor is used, and modules.txt must name the same path.
			continue
		}
		syntax, links, err := p.localLinks(file)
		if err != nil {
			return nil, err
		}
		changed := false
		for _, link := range links {
			place, inside := p.locate(dir, link.path)
			if inside != filepath.IsAbs(link.path) {
				continue
			}
			if inside {
				relative, err := filepath.Rel(p.Path(dir), p.Path(place))
				if err != nil {
					return nil, err
				}
				place = "./" + filepath.ToSlash(relative)
			}
			link.line.Token[len(link.line.Token)-1] = modfile.AutoQuote(place)
			changed = true
		}
		if changed {
			written[file] = modfile.Format(syntax)
			if err := p.Workspace.Write(file, written[file]); err != nil {
				return nil, err
			}
		}
	}
	return written, nil
}

func (p *Project) moduleFiles() []string {
	var files []string
	for _, file := range p.Workspace.Snapshot.Files() {
		if name := path.Base(file); (name == "go.mod" || name == "go.work") && !IsHidden(file) {
			files = append(files, file)
		}
	}
	return files
}

// A link is a line of a go.mod or go.work that ends in a folder.
type link struct {
	line *modfile.Line
	path string
}

// localLinks finds none in a damaged file, which the go command will explain.
func (p *Project) localLinks(file string) (syntax *modfile.FileSyntax, links []link, err error) {
	text, err := p.Workspace.Snapshot.ReadFile(file)
	if err != nil {
		return nil, nil, err
	}
	var replaced []*modfile.Replace
	if path.Base(file) == "go.mod" {
		if module, err := modfile.Parse(file, text, nil); err == nil {
			syntax, replaced = module.Syntax, module.Replace
		}
	} else if work, err := modfile.ParseWork(file, text, nil); err == nil {
		syntax, replaced = work.Syntax, work.Replace
		for _, use := range work.Use {
			links = append(links, link{use.Syntax, use.Path})
		}
	}
	for _, replace := range replaced {
		if replace.New.Version == "" {
			links = append(links, link{replace.Syntax, replace.New.Path})
		}
	}
	return syntax, links, nil
}

// locate follows a path from a folder of the user's tree. It returns a project
// path for a place inside the project, and an absolute path for any other.
func (p *Project) locate(dir, target string) (string, bool) {
	place := filepath.FromSlash(target)
	if !filepath.IsAbs(place) {
		place = filepath.Join(p.Workspace.Origin, filepath.FromSlash(dir), place)
	}
	if relative, err := filepath.Rel(p.Workspace.Origin, place); err == nil && filepath.IsLocal(relative) {
		return filepath.ToSlash(relative), true
	}
	return place, false
}
