package schema

import (
	"bytes"

	"github.com/hashicorp/hcl/v2/hclwrite"
)

// FormatPolicy lays out a policy file that Parse accepts. It keeps a byte order
// mark, and ends every line as the first one ends.
func FormatPolicy(text []byte) []byte {
	formatted := hclwrite.Format(plainText(text))
	if first, _, _ := bytes.Cut(text, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		formatted = bytes.ReplaceAll(formatted, []byte("\n"), []byte("\r\n"))
	}
	if bytes.HasPrefix(text, []byte(byteOrderMark)) {
		return append([]byte(byteOrderMark), formatted...)
	}
	return append([]byte{}, formatted...)
}

const byteOrderMark = "\ufeff"

func plainText(text []byte) []byte {
	return bytes.ReplaceAll(bytes.TrimPrefix(text, []byte(byteOrderMark)), []byte("\r\n"), []byte("\n"))
}
