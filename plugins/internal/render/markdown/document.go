package markdown

import "strings"

// A Document is a list of paragraphs, each of them Markdown.
type Document []string

// Add appends paragraphs.
func (d *Document) Add(paragraphs ...string) { *d = append(*d, paragraphs...) }

func (d Document) String() string {
	var out strings.Builder
	for i, paragraph := range d {
		if i > 0 {
			out.WriteString("\n")
		}
		out.WriteString(strings.TrimRight(paragraph, "\n") + "\n")
	}
	return out.String()
}
