package junit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/languages/java/internal/build"
	"github.com/cupel/cupel/plugins/languages/java/internal/helper"
)

// A plan is what all workers share.
type plan struct {
	woven *build.Woven
	// classes are the build's files, with the woven ones.
	classes build.Files
	mutants map[int]*build.Mutant
	// marks has, by site, those that the judge knows it by. Body sites have their own first.
	marks   [][]int
	mutated []string

	// learnt has a *knowledge for each group's name.
	learnt sync.Map
}

func prepare(ctx context.Context, preparation engine.Preparation) (*engine.FastPath, error) {
	asked, isJava := preparation.Weaving.Plan.(*build.Plan)
	if !isJava {
		return nil, errors.ErrUnsupported
	}
	project, err := build.Open(ctx, preparation.Suite)
	if err != nil {
		return nil, err
	}
	if class := project.Rewritten(); class != "" {
		return nil, fmt.Errorf("the build makes %s with more than javac, so it must build each mutant", class)
	}
	compiled, err := project.Compile(ctx, false)
	if err == nil {
		err = compiled.Err()
	}
	if err != nil {
		return nil, err
	}
	p := &plan{mutated: asked.Files, mutants: map[int]*build.Mutant{}}
	if p.woven, err = project.Weave(ctx, asked, preparation.Mutants); err != nil {
		return nil, err
	}
	p.classes = compiled.Files.With(p.woven.Files)
	addServices(project, p.classes)
	fast := &engine.FastPath{Start: p.start, IgnoresSource: true, NotViable: map[int]string{}, Groups: lo.Map(groupsOf(project), func(g *group, _ int) string { return g.name })}
	p.describe(preparation.Weaving, fast, len(preparation.Mutants))
	return fast, nil
}

// describe gives the judge its marks. That of a body or a watch is its site, after the last mutant.
func (p *plan) describe(weaving *engine.Weaving, fast *engine.FastPath, last int) {
	p.marks, weaving.Bodies, weaving.Watches = make([][]int, p.woven.Sites+1), nil, map[int]engine.Watch{}
	for _, body := range p.woven.Bodies {
		weaving.Bodies = append(weaving.Bodies, engine.Body{File: body.File, Start: body.Start, End: body.End, Mark: last + body.Site})
		p.marks[body.Site] = []int{last + body.Site}
	}
	for i := range p.woven.Mutants {
		switch mutant := &p.woven.Mutants[i]; {
		case mutant.Error != "":
			fast.NotViable[mutant.Number] = mutant.Error
		case mutant.NeedsBuild:
			fast.Alone = append(fast.Alone, mutant.Number)
		default:
			p.mutants[mutant.Number] = mutant
			for _, site := range lo.Compact(append(slices.Clip(mutant.Users), mutant.Site)) {
				p.marks[site] = append(p.marks[site], mutant.Number)
			}
			if mutant.Watch > 0 {
				weaving.Watches[mutant.Number], p.marks[mutant.Watch] = engine.Watch{Mark: last + mutant.Watch, Condition: mutant.Condition}, []int{last + mutant.Watch}
			}
		}
	}
}

func (p *plan) marksOf(sites []int) []int {
	return lo.FlatMap(sites, func(site, _ int) []int { return p.marks[site] })
}

// unseen returns the mutants that any test of a task may depend on without reaching a site, as those of a constant.
func (p *plan) unseen(project *build.Project, task *build.Task) (numbers []int) {
	for number, mutant := range p.mutants {
		unit := project.Units[mutant.Unit]
		if mutant.Site == 0 && (slices.Contains(task.ClassPath, unit.Output()) || slices.ContainsFunc(project.Units, func(user *build.Unit) bool {
			return user.Sees(unit) && slices.Contains(task.ClassPath, user.Output())
		})) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}

// withRuntime adds to each folder of classes what woven code needs, so that a child process finds it on any class path.
func (p *plan) withRuntime(ctx context.Context, project *build.Project) (build.Files, error) {
	files := p.classes.With(nil)
	for _, unit := range project.Units {
		if unit.IsTest {
			continue
		}
		core, err := helper.Core.Jar(ctx, project.Suite, unit.JDK())
		if err != nil {
			return nil, err
		}
		classes, err := helper.Runtime(core)
		if err != nil {
			return nil, err
		}
		for name, content := range lo.Assign(classes, map[string][]byte{"cupel/runtime/board": []byte(requestFile(project))}) {
			project.Add(files, unit, name, content)
		}
	}
	return files, nil
}
