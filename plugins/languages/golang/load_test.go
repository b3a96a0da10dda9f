package golang

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/testkit/cases"
	"github.com/cupel/cupel/plugins/internal/testkit/fixture"
	"github.com/cupel/cupel/plugins/internal/testkit/testcheck"
)

// switching returns the files in which a constant is switched.
func switching(weaving *engine.Weaving) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(weaving.Files)), func(file string) bool {
		return !strings.Contains(string(weaving.Files[file]), "cupel_.Bool(")
	})
}

const modules = `-- go.mod --
module top

go 1.22

require inner v0.0.0

replace inner => ./inner
-- top.go --
package top

import (
	"container/list"
	"inner"
)

const On = true

func Use() bool { var l *list.List = inner.New(); return l == nil && On }
-- top_test.go --
package top

import "unicode/utf8"

var _ = On && utf8.Valid(nil)
-- x_test.go --
package top_test

import (
	"top"
	"top/testdata/helper"
	"unicode/utf16"
)

var _ = top.On && helper.Is && utf16.IsSurrogate(0)
-- testdata/helper/helper.go --
package helper

import (
	"top"
	"top/testdata/second"
)

var Is = top.On && second.Is
-- testdata/helper/helper_test.go --
package helper

import "top"

var _ = top.On
-- testdata/second/second.go --
package second

import "top"

var Is = top.On
-- tool.test/main.go --
package main

import "top"

var _ = top.On
-- inner/go.mod --
module inner
-- inner/inner.go --
package inner

import "container/list"

func New() *list.List { return nil }
-- inner/inner_test.go --
package inner
-- inner/user/user.go --
package user

import (
	"container/list"
	"container/ring"
	"inner"
)

var _, _, _ = []*list.List{inner.New()}, ring.New(0), true
-- inner/user/other_plan9.go --
package user
-- inner/user/z_plan9.go --
package user
`

func TestModulesAndTestsAreCheckedWithOneViewOfWhatTheyShare(t *testing.T) {
	t.Parallel()
	search := searchOf(fixture.Parse(t, modules))
	search.Mutators = cases.Choose(catalogue, "boolean")
	search.Files = []string{"inner/user/user.go", "inner/user/z_plan9.go", "top.go"}
	found, err := Language.Find(t.Context(), search)
	testcheck.Must(t, err)
	fixture.Expect(t, found.Notes, "Build constraints leave these files out, so they have no mutants: inner/user/z_plan9.go.")
	fixture.Expect(t, places(found), "inner/user/user.go _", "top.go On")

	weaving, plan := weaveAll(t, found)
	// The helper is built for the suite's tests, but its own tests are not among them.
	fixture.Expect(t, switching(weaving),
		"inner/user/user.go", "testdata/helper/helper.go", "testdata/second/second.go", "tool.test/main.go", "top.go", "top_test.go", "x_test.go")
	fixture.Expect(t, slices.Sorted(maps.Keys(plan.CanServe)), ".", "inner")
	fixture.Expect(t, weaving.Alone)
}

func TestOnlyThePackagesThatACommandNamesHaveTheirTestsWoven(t *testing.T) {
	t.Parallel()
	search := searchOf(fixture.Parse(t, `-- go.mod --
module m
-- a.go --
package m

import _ "m/used"
-- used/a.go --
package used
-- used/a_test.go --
package used
-- other/a.go --
package other

var _ = true
-- other/a_test.go --
package other
`))
	search.Suite.Command, search.Mutators = []string{"go", "test", "."}, cases.Choose(catalogue, "boolean")
	found, err := Language.Find(t.Context(), search)
	testcheck.Must(t, err)
	weaving, plan := weaveAll(t, found)
	fixture.Expect(t, switching(weaving), "other/a.go")
	if len(plan.Packages) > 0 || weaving.Files["used/a_test.go"] != nil || weaving.Files["other/a_test.go"] != nil {
		t.Errorf("the tests of %v are woven", plan.CanServe)
	}
}
