package pattern

import (
	"strconv"
	"strings"
)

// WriteFloat writes the literal for a float that was changed by one. It rounds
// the error of that sum away, and is false where the change would go with it.
func WriteFloat(value float64) (string, bool) {
	text := strconv.FormatFloat(value, 'g', 15, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text, value < 1e15
}
