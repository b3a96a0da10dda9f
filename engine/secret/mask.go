package secret

import (
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"strings"
)

const (
	// Mask stands for a secret.
	Mask = "***"
	// A piece of a secret is masked from stub bytes on where a cut explains it, from
	// edge bytes on at an end of the text, and from telling bytes on anywhere.
	stub    = 4
	edge    = 8
	telling = 24
)

// A Masker hides secrets. The nil Masker knows none.
type Masker struct {
	// rests has, by its first bytes, each place in a secret.
	rests map[string][]place
}

type place struct {
	secret string
	offset int
}

func newMasker(secrets []string) *Masker {
	if len(secrets) == 0 {
		return nil
	}
	masker := &Masker{rests: map[string][]place{}}
	for _, secret := range secrets {
		for offset := 0; offset+stub <= len(secret); offset++ {
			key := secret[offset : offset+stub]
			masker.rests[key] = append(masker.rests[key], place{secret, offset})
		}
	}
	return masker
}

// Text masks each secret, and what is left of one where the text was cut.
func (m *Masker) Text(text string) string {
	if m == nil {
		return text
	}
	var out strings.Builder
	copied := 0
	for at := 0; at+stub <= len(text); at++ {
		for _, place := range m.rests[text[at:at+stub]] {
			// Secrets may overlap, so the search goes on inside one.
			end := place.match(text, at)
			if end <= copied {
				continue
			}
			if at > copied || copied == 0 {
				out.WriteString(text[copied:at] + Mask)
			}
			copied = end
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

var (
	cutAhead  = regexp.MustCompile(`^(\.\.\.|…|\n\[\d+ bytes left out|['"]?\.\.\. \d+ more| ?\[truncated)`)
	cutBehind = regexp.MustCompile(`(\.\.\.|…|left out\]\n)$`)
)

// match returns the end of the piece of the secret that starts here, or 0 if it is harmless.
func (p place) match(text string, at int) int {
	if p.offset > 0 && at > 0 && p.secret[p.offset-1] == text[at-1] {
		return 0 // The piece started earlier.
	}
	rest, length := p.secret[p.offset:], 0
	for length < len(rest) && at+length < len(text) && rest[length] == text[at+length] {
		length++
	}
	end := at + length
	starts := p.offset == 0 || at == 0 && length >= edge || cutBehind.MatchString(text[max(0, at-telling):at])
	ends := length == len(rest) || end == len(text) && length >= edge || cutAhead.MatchString(text[end:])
	if starts && ends || length >= telling {
		return end
	}
	return 0
}

var jsonString = regexp.MustCompile(`("(?:[^"\\]|\\.)*")(\s*:)?`)

// JSON masks the strings of a document. Its keys stay, and so do the values of the spared keys.
func (m *Masker) JSON(document []byte, spared ...string) []byte {
	if m == nil {
		return document
	}
	key := ""
	return jsonString.ReplaceAllFunc(document, func(token []byte) []byte {
		if token[len(token)-1] == ':' {
			key = strings.Trim(string(token), "\": \t\r\n")
			return token
		}
		var text string
		if slices.Contains(spared, key) || json.Unmarshal(token, &text) != nil {
			return token
		}
		if masked := m.Text(text); masked != text {
			token, _ = json.Marshal(masked) // A string always encodes.
		}
		return token
	})
}

// Writer masks each write on its own, so write whole lines to it.
func (m *Masker) Writer(to io.Writer) io.Writer {
	if m == nil {
		return to
	}
	return writer{m, to}
}

type writer struct {
	masker *Masker
	to     io.Writer
}

func (w writer) Write(text []byte) (int, error) {
	if _, err := io.WriteString(w.to, w.masker.Text(string(text))); err != nil {
		return 0, err
	}
	return len(text), nil
}
