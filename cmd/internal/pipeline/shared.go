package pipeline

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/samber/lo"
	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/schema"
)

// A sharedAction sets up one language in a reusable workflow. Any of its inputs switches it on.
type sharedAction struct {
	Uses   string
	Inputs []string
	Fixed  map[string]string
}

var sharedActions = []sharedAction{
	{"actions/setup-go@v6", []string{"go-version"}, map[string]string{"cache": "false"}},
	{"actions/setup-python@v6", []string{"python-version", "python-version-file"}, nil},
	{"actions/setup-node@v6", []string{"node-version", "node-version-file"}, map[string]string{"package-manager-cache": "false"}},
	{"shivammathur/setup-php@v2", []string{"php-version", "extensions"}, map[string]string{"coverage": "none"}},
}

// SharedActions is for the template.
func (view) SharedActions() []sharedAction { return sharedActions }

var repositoryName = regexp.MustCompile(`^[\w.-]+(/[\w.-]+)+$`)

func isRepositoryName(value cty.Value) error {
	if !repositoryName.MatchString(value.AsString()) {
		return fmt.Errorf(`%q is not a repository's name, such as "platform/test-policy"`, value.AsString())
	}
	return nil
}

// sharedFile names the reusable file that holds a job of a shared policy.
func sharedFile(service, policy string, j job) string {
	name := "cupel-shared-" + strings.TrimSuffix(policy, path.Ext(policy))
	if service == "github" {
		name += "-" + j.Name
	}
	return strings.Replace(patterns[service], "*", slug(name), 1)
}

// equipShared leaves to inputs all that depends on the repository.
func (v *view) equipShared() {
	v.Setup, v.Defaults = nil, map[string]string{}
	if v.service == "gitlab" {
		if v.Install == nil && v.Image == "" {
			v.Builder = goImage
		}
		v.Image, v.Stage = "$[[ inputs.image ]]", "$[[ inputs.stage ]]"
		v.Complete, v.Setup = []string{"$[[ inputs.prepare ]]"}, []string{"$[[ inputs.setup ]]"}
	}
	if v.Install == nil {
		v.chooseRelease()
	}
}

// A call is how a repository's own file uses a reusable one.
type call struct {
	Repository, Ref, File string
	Inputs                map[string]string
	// Secrets says that the reusable file needs the repository's.
	Secrets bool
}

// callShared lets the jobs of a shared policy's triggers use its reusable files, if those can do all that they need.
func (v *view) callShared() {
	if v.Shared == "" {
		return
	}
	block := v.Policy.Block("ci." + v.service)
	home := block.Ranges["shared"].Filename
	source, isGit, _ := schema.ParseGitSource(home)
	if !isGit {
		return
	}
	inputs, need := v.inputs()
	if need = strings.Join(lo.Compact([]string{need, v.ownNeed(home)}), ", and "); need != "" {
		v.notes = append(v.notes, fmt.Sprintf("The jobs are written in full, not taken from %s, because %s.", v.Shared, need))
		return
	}
	for i, j := range v.Jobs {
		if v.Policy.Knows(home, v.Policy.Block("trigger."+j.Name).Range.Filename) {
			secrets := len(lo.Without(slices.Concat(j.Tokens, j.Secrets), "GITHUB_TOKEN")) > 0 || strings.Contains(fmt.Sprint(v.settings), "secrets.")
			v.Jobs[i].Call = &call{v.Shared, source.Ref, sharedFile(v.service, source.Path, j), inputs, secrets}
		}
	}
}

// inputs returns what a repository tells the reusable files, or what they can't be told.
func (v view) inputs() (inputs map[string]string, need string) {
	inputs = map[string]string{}
	var exports []string
	for _, name := range slices.Sorted(maps.Keys(v.Defaults)) {
		exports = append(exports, shellquote.Join(name+"="+v.Defaults[name]))
	}
	setup := slices.Clone(v.Setup)
	if v.service == "gitlab" {
		if len(v.Packages) > 0 {
			setup = slices.Insert(setup, 0, "apt-get update --quiet=2; apt-get install --quiet=2 --no-install-recommends "+strings.Join(v.Packages, " "))
		}
		inputs["image"], inputs["stage"] = v.Image, v.Stage
		inputs["prepare"] = strings.Join(slices.Concat(v.Complete, lo.Map(exports, func(entry string, _ int) string { return "export " + entry })), "\n")
		inputs["pipelines"] = lo.Ternary(v.InBranchPipelines, "branch", "merge_request")
	} else {
		for _, entry := range exports {
			setup = slices.Insert(setup, 0, fmt.Sprintf(`export %s; echo %[1]s >>"$GITHUB_ENV"`, entry))
		}
		for _, toolchain := range v.Toolchains {
			action, known := lo.Find(sharedActions, func(action sharedAction) bool { return action.Uses == toolchain.Action })
			for name, value := range toolchain.With {
				if known && slices.Contains(action.Inputs, name) {
					inputs[name] = value
				} else if !known || action.Fixed[name] != value {
					need = "they can't set up this project's " + toolchain.Language
				}
			}
		}
		inputs["lfs"] = lo.Ternary(v.LFS, "true", "")
	}
	if inputs["setup"] = strings.Join(setup, "\n"); strings.Contains(inputs["setup"], "${{") {
		need = "`setup` has an expression"
	}
	return lo.OmitByValues(inputs, []string{""}), need
}

// shaping has the fields that go into the jobs, by the type of their block. Nil stands for all.
var shaping = map[string][]string{
	"ci": nil, "trigger": {"event", "run", "required", "paths", "branches"}, "mutation": {"since", "sharding.max_parts"}, "report": {"token_env", "secrets", "path"},
}

// ownNeed says what the repository adds to the jobs that the reusable files, written from one policy file, know nothing of.
func (v view) ownNeed(home string) string {
	if v.Folder != "." {
		return "the project is in a subfolder"
	}
	if slices.Contains(v.Flags, "--var") || slices.Contains(v.Flags, "--policy") {
		return "they pass --var or --policy"
	}
	own := func(file string) bool { return !v.Policy.Knows(home, file) }
	for _, block := range v.Policy.Blocks {
		fields, shapes := shaping[block.Type]
		if block.Role == schema.RoleReport {
			probe := job{Reports: map[string][]string{}, SARIF: map[string]string{}}
			probe.addReport(block, v.service, "", "")
			shapes = len(probe.Permissions)+len(probe.Reports) > 0 || len(block.Ranges["token_env"].Filename+block.Ranges["secrets"].Filename) > 0 ||
				block.Kind == v.service+"_comment"
			if shapes && own(block.Range.Filename) {
				return "the repository adds " + block.Address
			}
		}
		if !shapes || own(block.Range.Filename) {
			continue
		}
		for _, field := range slices.Sorted(maps.Keys(block.Ranges)) {
			byVariable := slices.ContainsFunc(v.Policy.Variables, func(variable schema.Variable) bool {
				return own(variable.Range.Filename) && slices.Contains(block.Inputs[field], "var."+variable.Name)
			})
			if field != "setup" && (fields == nil || slices.Contains(fields, field)) && (own(block.Ranges[field].Filename) || byVariable) {
				return "the repository sets " + block.Address + "." + field
			}
		}
	}
	return ""
}

// Include is the call that stands for all of GitLab's shared jobs, or nil.
func (v view) Include() *call {
	j, _ := lo.Find(v.Jobs, func(j job) bool { return j.Call != nil })
	return j.Call
}
