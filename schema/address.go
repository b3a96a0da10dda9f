package schema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// addressOf reports the address of a value that stands for a block or a built-in.
func addressOf(value cty.Value) (string, bool) {
	if !value.IsKnown() || value.IsNull() || !value.Type().IsObjectType() || !value.Type().HasAttribute("address") {
		return "", false
	}
	return knownText(value.GetAttr("address"))
}

func pointerTo(address cty.Value) cty.Value {
	return cty.ObjectVal(map[string]cty.Value{"address": address})
}

// asPointers turns the value of a RefersTo field back into what such a field accepts.
func asPointers(addresses cty.Value) cty.Value {
	switch {
	case addresses.IsNull() || !addresses.IsKnown():
		return addresses
	case addresses.Type() == cty.String:
		return pointerTo(addresses)
	}
	var pointers []cty.Value
	for _, address := range addresses.AsValueSlice() {
		pointers = append(pointers, pointerTo(address))
	}
	return cty.TupleVal(pointers)
}

// onlyAddresses strips every block in a value of all but its address.
func onlyAddresses(value cty.Value) cty.Value {
	stripped, _ := cty.Transform(value, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if address, ok := addressOf(part); ok {
			return pointerTo(cty.StringVal(address)), nil
		}
		return part, nil
	})
	return stripped
}

// addresses turns the blocks in a value, however nested, into the value of a RefersTo field.
func (e *evaluator) addresses(field Field, value cty.Value) (cty.Value, error) {
	allowed := field.RefersTo
	if slices.Contains(allowed, anyBlock) {
		allowed = typesOf(e.options.Kinds, RoleStage, RoleVerdict, RoleReport)
	}
	wanted := "a reference that starts with " + strings.Join(allowed, " or ")
	var found []string
	known := true
	err := cty.Walk(value, func(_ cty.Path, part cty.Value) (bool, error) {
		address, isBlock := addressOf(part)
		root, _, _ := strings.Cut(address, ".")
		switch {
		case !part.IsKnown():
			known = false
		case part.IsNull():
		case isBlock && !slices.Contains(allowed, root):
			return false, fmt.Errorf("it takes %s, not %s", wanted, address)
		case isBlock && e.instances[address] == nil && e.globals[root].IsNull():
			return false, fmt.Errorf("%q is not declared", address)
		case isBlock && !slices.Contains(found, address):
			found = append(found, address)
		case part.Type().IsPrimitiveType():
			return false, fmt.Errorf("it takes %s, written without quotes, not a %s", wanted, part.Type().FriendlyName())
		}
		return !isBlock, nil
	})
	switch {
	case err != nil || !known:
		return cty.UnknownVal(field.Type), err
	case field.Type != cty.String:
		return stringList(found), nil
	case len(found) != 1:
		return cty.NilVal, fmt.Errorf(`it takes one block, not %d. Pick one instance of a block with for_each by its key, as in NAME["key"]`, len(found))
	}
	return cty.StringVal(found[0]), nil
}

// typesOf lists the keywords of the kinds that have one of the roles.
func typesOf(kinds []Kind, roles ...Role) (types []string) {
	for _, kind := range kinds {
		if slices.Contains(roles, kind.Role) && !slices.Contains(types, kind.Type) {
			types = append(types, kind.Type)
		}
	}
	return types
}
