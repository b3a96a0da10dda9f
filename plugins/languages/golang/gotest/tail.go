package gotest

import "strings"

const outputLimit = 32 << 10

// A tail keeps the end of some output.
type tail struct{ text []byte }

func (t *tail) add(text string) {
	t.text = append(t.text, text...)
	if len(t.text) > 2*outputLimit {
		t.text = append(t.text[:0], t.text[len(t.text)-outputLimit:]...)
	}
}

func (t *tail) String() string {
	return strings.ToValidUTF8(string(t.text[max(0, len(t.text)-outputLimit):]), "")
}
