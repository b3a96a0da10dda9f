package weave

import (
	"go/token"
	"go/types"
	"regexp"
	"strconv"
	"strings"

	"github.com/cupel/cupel/plugins/languages/golang/internal/program"
)

// canSpell reports whether a type can be written at a position of a file.
func canSpell(file *program.File, position token.Pos, t types.Type) bool {
	can := func(t types.Type) bool { return canSpell(file, position, t) }
	switch t := t.(type) {
	case *types.Basic:
		return file.Lookup(t.Name(), position) == types.Universe.Lookup(t.Name()) && t.Info()&types.IsUntyped == 0 && t.Kind() != types.Invalid
	case *types.Map:
		return can(t.Key()) && can(t.Elem())
	case interface{ Elem() types.Type }:
		return can(t.Elem())
	case *types.Signature:
		return can(t.Params()) && can(t.Results())
	case *types.Tuple:
		for variable := range t.Variables() {
			if !can(variable.Type()) {
				return false
			}
		}
	case *types.Struct:
		for field := range t.Fields() {
			if !can(field.Type()) || !field.Exported() && field.Pkg() != file.Types {
				return false
			}
		}
	case *types.TypeParam:
		return canName(file, position, t.Obj())
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		for argument := range t.TypeArgs().Types() {
			if !can(argument) {
				return false
			}
		}
		return canName(file, position, t.Obj())
	}
	return true
}

// cgoPrefix starts the true name of a type that the source must write as C.name.
const cgoPrefix = "_Ctype_"

func canName(file *program.File, position token.Pos, name *types.TypeName) bool {
	home := name.Pkg()
	if home == nil || home == file.Types {
		if inC, ok := strings.CutPrefix(name.Name(), cgoPrefix); ok {
			return file.Lookup("C", position) != nil && inC != "void" && !strings.Contains(inC, "__")
		}
		return file.Lookup(name.Name(), position) == name
	}
	if !name.Exported() || home.Name() == "main" || strings.HasPrefix(home.Path(), "vendor/") {
		return false
	}
	path := "/" + home.Path() + "/"
	internal := strings.LastIndex(path, "/internal/")
	return internal < 0 || internal > 0 && strings.HasPrefix("/"+file.Package.ImportPath+"/", path[:internal+1])
}

// imports are those that weaving adds to one file, by name.
type imports map[string]*types.Package

// name returns a name for a package that nothing in the file can hide.
func (i imports) name(pkg *types.Package) string {
	for name, known := range i {
		if known == pkg {
			return name
		}
	}
	name := "cupel_" + strconv.Itoa(len(i))
	// Of a package that only others import, export data has just the types that they use.
	pkg.MarkComplete()
	i[name] = pkg
	return name
}

// anyType is not predeclared under an old go line, though the library's signatures have it.
var anyType = regexp.MustCompile(`(^|[^.\w])any\b`)

func (i imports) spell(file *program.File, t types.Type) string {
	if results, ok := t.(*types.Tuple); ok {
		var each []string
		for result := range results.Variables() {
			each = append(each, i.spell(file, result.Type()))
		}
		return "(" + strings.Join(each, ", ") + ")"
	}
	spelled := types.TypeString(t, func(pkg *types.Package) string {
		if pkg == file.Types {
			return ""
		}
		return i.name(pkg)
	})
	return anyType.ReplaceAllString(strings.ReplaceAll(spelled, cgoPrefix, "C."), "${1}interface{}")
}
