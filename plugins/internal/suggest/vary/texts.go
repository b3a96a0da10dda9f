package vary

import (
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cupel/cupel/engine/witness"
)

// longestInput bounds a text that is made up.
const longestInput = 300

var (
	digits = regexp.MustCompile(`\d+`)
	tokens = regexp.MustCompile(`\pL+|\d+|(?s:.)`)
	// alphabets are picked from evenly, so that each sort of character turns up often.
	alphabets = [][]rune{
		[]rune("abcdefghijklmnopqrstuvwxyz"), []rune("aeiouxyz"), []rune("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), []rune("0123456789"), []rune("0019"),
		[]rune("  \t\n"), []rune(`.,-_+/:;="'\`), []rune("!#$%&()*<>?@[]^`{|}~"), []rune("éß日😀\x00\r"),
	}
)

// text returns a variation of a String or of Bytes.
func (v *Varier) text(old witness.Value, slot string) witness.Value {
	next := []rune(v.edit(old.Text, slot))
	next = next[:min(len(next), max(longestInput, len(old.Text)))]
	if old.Kind == witness.Bytes {
		next = slices.DeleteFunc(next, func(char rune) bool { return char > unicode.MaxLatin1 })
	}
	old.Text = string(next)
	return old
}

func (v *Varier) edit(old, slot string) string {
	parts := tokens.FindAllString(old, -1)
	if v.chance(3) {
		parts = strings.Split(old, "")
	}
	from := v.rand.IntN(len(parts) + 1)
	to := min(len(parts), from+1+v.rand.IntN(1+v.rand.IntN(4)))
	before, middle, after := strings.Join(parts[:from], ""), strings.Join(parts[from:to], ""), strings.Join(parts[to:], "")
	switch v.rand.IntN(25) {
	case 0, 1, 2:
		return v.piece(slot)
	case 3, 4:
		return before + v.piece(slot) + middle + after
	case 5, 6:
		return before + v.piece(slot) + after
	case 7:
		return v.piece(slot) + old
	case 8, 9:
		return old + v.piece(slot)
	case 10:
		return before + after
	case 11:
		return pick(v.rand, []string{before, after, before + middle + middle + after, ""})
	case 12:
		change := pick(v.rand, []func(string) string{strings.ToUpper, strings.ToLower, capitalise})
		return pick(v.rand, []string{change(old), before + change(middle) + after})
	case 13:
		other := tokens.FindAllString(v.seenText(slot), -1)
		return before + strings.Join(other[v.rand.IntN(len(other)+1):], "")
	case 14:
		return v.resize(old)
	case 18, 19, 20:
		if text, ok := fromCode(v, func(c *Constants) []string { return c.texts }); ok {
			return text
		}
	case 17:
		pair := pick(v.rand, []string{`""`, `""`, "''", "()", "[]", "{}", "  "})
		return pair[:1] + pick(v.rand, []string{old, v.seenText("")}) + pair[1:]
	case 15, 16:
		return v.rematch(old)
	}
	spans := digits.FindAllStringIndex(old, -1)
	if len(spans) == 0 {
		return before + v.character() + middle + after
	}
	span := pick(v.rand, spans)
	if v.chance(3) {
		return old[:span[0]] + pick(v.rand, []string{"0", "0", "1", "2"}) + old[span[1]:]
	}
	number := witness.Value{Kind: witness.Int, Text: old[span[0]:span[1]]}
	return old[:span[0]] + WithNumber(number, new(big.Rat).Abs(v.near(Number(number)))).Text + old[span[1]:]
}

func capitalise(text string) string {
	for _, first := range text {
		return strings.ToUpper(string(first)) + text[len(string(first)):]
	}
	return text
}

// piece returns a text from the code or the tests, or a character.
func (v *Varier) piece(slot string) string {
	switch v.rand.IntN(8) {
	case 0, 1, 2:
		if text, ok := fromCode(v, func(c *Constants) []string { return c.texts }); ok {
			return text
		}
	case 3:
		if found, ok := fromCode(v, func(c *Constants) []*pattern { return c.patterns }); ok {
			return v.match(found)
		}
	case 4:
		return v.seenText(slot)
	case 5:
		return pick(v.rand, append(tokens.FindAllString(v.seenText(slot), -1), "a"))
	}
	return v.character()
}

func (v *Varier) character() string { return string(pick(v.rand, pick(v.rand, alphabets))) }

func (v *Varier) seenText(slot string) string {
	seen := v.bySlot[slot]
	if len(seen) == 0 || v.chance(4) {
		seen = v.byClass["string"]
	}
	if len(seen) == 0 {
		return "a"
	}
	return pick(v.rand, seen).Text
}

func (v *Varier) match(found *pattern) string {
	var text strings.Builder
	sample(v.rand, found.tree, &text)
	return text.String()
}

// rematch replaces what one of the code's patterns matches by something else that it does.
func (v *Varier) rematch(old string) string {
	found, ok := fromCode(v, func(c *Constants) []*pattern { return c.patterns })
	if !ok {
		return old + v.character()
	}
	if span := found.finds.FindStringIndex(old); span != nil {
		return old[:span[0]] + v.match(found) + old[span[1]:]
	}
	return v.match(found)
}

// resize gives a text a length that the code names.
func (v *Varier) resize(old string) string {
	chars := []rune(old + "a"[:max(0, 1-len(old))])
	size := v.size(longestInput)
	for len(chars) < size {
		chars = append(chars, chars[len(chars)-1])
	}
	return string(chars[:size])
}

func (v *Varier) size(most int) int {
	size, _ := v.constant().Float64()
	if size += float64(v.rand.IntN(3) - 1); size < 0 || size > float64(most) {
		return v.rand.IntN(5)
	}
	return int(size)
}
