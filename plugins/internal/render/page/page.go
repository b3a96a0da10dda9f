// Package page makes HTML pages that are one file and load nothing.
package page

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"strings"

	"github.com/cupel/cupel/plugins/internal/render/console"
)

var (
	//go:embed page.html
	frameSource string
	//go:embed page.css
	sharedStyle string

	frame = template.Must(template.New("page").Parse(frameSource))
)

// A Layout is one kind of page. Its Style and Script are cupel's own files, never users' text.
type Layout struct {
	Body   *template.Template
	Style  string
	Script string
	// ScriptData is there for the Script to read, as JSON in the element "data".
	ScriptData any
}

// Render gives the page. Its content security policy lets only the Layout's own
// script run, as a second defence behind the templates' escaping.
func (l Layout) Render(title string, data any) ([]byte, error) {
	var body, out bytes.Buffer
	if err := l.Body.Execute(&body, data); err != nil {
		return nil, err
	}
	// Browsers hash a script after they have turned CRLF into LF.
	script := strings.ReplaceAll(l.Script, "\r\n", "\n")
	hash := sha256.Sum256([]byte(script))
	err := frame.Execute(&out, map[string]any{
		"Title":  console.Visible(title),
		"Data":   l.ScriptData,
		"Style":  template.CSS(sharedStyle + l.Style),
		"Body":   template.HTML(console.Visible(body.String())),
		"Script": template.JS(script),
		"Hash":   base64.StdEncoding.EncodeToString(hash[:]),
	})
	return out.Bytes(), err
}
