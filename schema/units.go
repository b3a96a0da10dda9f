package schema

import (
	"fmt"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/dustin/go-humanize"
	"github.com/zclconf/go-cty/cty"
)

// A Duration is written as text, such as "90s" or "5h30m".
type Duration struct{ time.Duration }

// MarshalText writes the duration as a policy would.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads a duration above zero.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if err != nil || parsed <= 0 {
		return fmt.Errorf(`%q is not a duration above zero, such as "90s" or "5h30m"`, text)
	}
	d.Duration = parsed
	return nil
}

// A Size is a number of bytes, written as text such as "512MiB".
type Size uint64

// UnmarshalText reads a size above zero.
func (s *Size) UnmarshalText(text []byte) error {
	parsed, err := humanize.ParseBytes(string(text))
	if err != nil || parsed == 0 {
		return fmt.Errorf(`%q is not a size above zero, such as "512MiB" or "4GiB"`, text)
	}
	*s = Size(parsed)
	return nil
}

// IsDuration is the Check of a field that decodes to a Duration.
func IsDuration(value cty.Value) error {
	return new(Duration).UnmarshalText([]byte(value.AsString()))
}

// IsSize is the Check of a field that decodes to a Size.
func IsSize(value cty.Value) error {
	return new(Size).UnmarshalText([]byte(value.AsString()))
}

// IsCount is the Check of a field that holds a whole number from 1.
func IsCount(value cty.Value) error {
	number := value.AsBigFloat()
	if count, _ := number.Int64(); !number.IsInt() || count < 1 || count > 1<<31-1 {
		return fmt.Errorf("%s is not a whole number from 1", number.Text('g', -1))
	}
	return nil
}

// AreGlobs is the Check of a field that holds a list of path patterns.
func AreGlobs(value cty.Value) error {
	for _, glob := range value.AsValueSlice() {
		if glob.IsNull() {
			return fmt.Errorf(`null is not a path pattern, such as "src/**/*.py"`)
		}
		if !doublestar.ValidatePattern(glob.AsString()) {
			return fmt.Errorf(`%q is not a path pattern, such as "src/**/*.py"`, glob.AsString())
		}
	}
	return nil
}

// IsCountOrZero is IsCount for a field that also takes zero.
func IsCountOrZero(value cty.Value) error {
	if value.RawEquals(cty.Zero) {
		return nil
	}
	return IsCount(value)
}
