package schema

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// anyBlock in RefersTo stands for every stage, verdict and report.
const anyBlock = "*"

// StepFields are the fields that every stage, verdict and report takes.
func StepFields() []Field {
	return []Field{
		{Name: "when", Type: cty.Bool, Default: cty.True, Late: true, Tighter: More, Doc: "The block is skipped unless this is true."},
		{Name: "depends_on", Type: Strings, RefersTo: []string{anyBlock}, Doc: "Blocks that must run first, beside those that it refers to."},
	}
}

func (k *Kind) allFields() []Field {
	if k.Role == RoleSetting {
		return k.Fields
	}
	return slices.Concat(k.Fields, StepFields())
}

func fieldNames(fields []Field) (names []string) {
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return names
}

func (k *Kind) sectionNames() (names []string) {
	for _, section := range k.Sections {
		names = append(names, section.Name)
	}
	return names
}

func (k *Kind) hasOutput(name string) bool {
	_, ok := k.Outputs[name]
	return ok
}

// names lists all that a lock covers.
func (k *Kind) names() []string {
	return slices.Concat(fieldNames(k.allFields()), k.sectionNames(), []string{"for_each"})
}

// checkBody finds the faults of a block that need no evaluation.
func (f *faults) checkBody(body *hclsyntax.Body, kind *Kind) {
	what := strings.TrimSpace(kind.Name+" "+kind.Type) + " blocks"
	f.checkNames(body, what, append(fieldNames(kind.allFields()), "for_each", "locked", "unlocked"), kind.sectionNames())
	for _, section := range kind.Sections {
		seen := map[string]*hclsyntax.Block{}
		for _, block := range body.Blocks {
			if block.Type != section.Name {
				continue
			}
			f.checkLabelCount(block, strings.Fields(strings.ToUpper(section.Label)))
			f.checkNames(block.Body, section.Name+" sections", fieldNames(section.Fields), nil)
			label := strings.Join(block.Labels, " ")
			if first := seen[label]; first != nil {
				f.fail(block.DefRange(), "Duplicate "+section.Name, "It is also given at %s. Remove one of them.", Place(first.DefRange()))
			}
			seen[label] = block
		}
	}
}

func (f *faults) checkNames(body *hclsyntax.Body, what string, attributes, blocks []string) {
	for name, attribute := range body.Attributes {
		if slices.Contains(blocks, name) {
			f.fail(attribute.NameRange, "Expected a block", "Write %s { ... }, with no equals sign.", name)
		} else if !slices.Contains(attributes, name) {
			f.fail(attribute.NameRange, "Unknown field", "There is no %q in %s. %s", name, what, suggest(name, slices.Concat(attributes, blocks)))
		}
	}
	for _, block := range body.Blocks {
		if slices.Contains(attributes, block.Type) {
			f.fail(block.TypeRange, "Expected a field", "Write %s = ..., with an equals sign.", block.Type)
		} else if !slices.Contains(blocks, block.Type) {
			f.fail(block.TypeRange, "Unknown block", "There is no %q in %s. %s", block.Type, what, suggest(block.Type, slices.Concat(attributes, blocks)))
		}
	}
}

// checkLabels checks the labels that make up an address.
func (f *faults) checkLabels(block *hclsyntax.Block, wanted ...string) bool {
	valid := f.checkLabelCount(block, wanted)
	for i, label := range block.Labels {
		if valid && !hclsyntax.ValidIdentifier(label) {
			f.fail(block.LabelRanges[i], "Invalid name", "A name starts with a letter, and holds only letters, digits, underscores and dashes.")
			valid = false
		}
	}
	return valid
}

func (f *faults) checkLabelCount(block *hclsyntax.Block, wanted []string) bool {
	if len(block.Labels) == len(wanted) {
		return true
	}
	header := block.Type
	for _, label := range wanted {
		header += ` "` + label + `"`
	}
	f.fail(block.DefRange(), "Wrong number of labels", "Write %s { ... }.", header)
	return false
}
