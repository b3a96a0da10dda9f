// Package badge is the report that draws a score as a badge.
package badge

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"html/template"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/render/console"
	"github.com/cupel/cupel/plugins/internal/render/mutantview"
	"github.com/cupel/cupel/plugins/internal/render/reportfile"
	"github.com/cupel/cupel/schema"
)

// Report is `report "badge" "NAME"`.
var Report = &engine.Report{
	Kind: schema.Kind{
		Name: "badge",
		Doc:  "Draws a mutation score as a badge.",
		Fields: []schema.Field{
			{Name: "of", Doc: "The mutation block.", Type: cty.String, RefersTo: []string{"mutation"}, Required: true},
			{Name: "score", Doc: "Which score to show.", Type: cty.String, Default: cty.StringVal("score"), OneOf: []string{"score", "logic_score", "total_score"}},
			{Name: "label", Doc: `The text on the left. By default it names the score, as in "mutation score".`, Type: cty.String},
			reportfile.Field("The file, in the output folder: SVG, or a shields.io endpoint if it ends in .json.", "badge.svg"),
		},
	},
	Write: write,
}

var (
	//go:embed badge.svg
	pictureSource string
	picture       = template.Must(template.New("badge").Parse(pictureSource))
)

// A badge has the fields of a shields.io endpoint.
type badge struct {
	SchemaVersion int    `json:"schemaVersion"`
	Label         string `json:"label"`
	Message       string `json:"message"`
	Color         string `json:"color"`
}

func write(_ context.Context, call *engine.Call, results *engine.Results) (map[string][]byte, error) {
	var config struct {
		Of    string `json:"of"`
		Score string `json:"score"`
		Label string `json:"label"`
		Path  string `json:"path"`
	}
	if err := call.Block.Decode(&config); err != nil {
		return nil, err
	}
	block, err := mutantview.BlockAt(results, config.Of)
	if err != nil {
		return nil, err
	}
	label := cmp.Or(config.Label, "mutation "+strings.ReplaceAll(config.Score, "_", " "))
	badge := badge{SchemaVersion: 1, Label: console.Visible(label), Message: "not measured", Color: grey}
	if block != nil {
		score := map[string]*float64{"score": block.Score, "logic_score": block.LogicScore, "total_score": block.TotalScore}[config.Score]
		badge.show(score, block.Complete)
	}

	var out bytes.Buffer
	if strings.HasSuffix(config.Path, ".json") {
		err = json.NewEncoder(&out).Encode(badge)
	} else {
		err = picture.Execute(&out, badge)
	}
	return map[string][]byte{config.Path: out.Bytes()}, err
}

const green, amber, red, grey = "#2a7d3a", "#9a6700", "#c02c38", "#6e7781"

func (b *badge) show(score *float64, complete bool) {
	if score == nil {
		return
	}
	b.Message = mutantview.Percent(score)
	switch {
	case !complete:
		b.Message += " (partial)"
	case *score >= 80:
		b.Color = green
	case *score >= 60:
		b.Color = amber
	default:
		b.Color = red
	}
}

// The picture fits each text to its length, so a rough width for a character will do.
const characterWidth, padding = 6.4, 6

// A half is the left or the right of the picture.
type half struct {
	Text, Color                 string
	Left, Width, TextAt, Length float64
}

// Halves lays out the picture.
func (b badge) Halves() []half {
	halves := []half{{Text: b.Label, Color: "#444c56"}, {Text: b.Message, Color: b.Color}}
	left := 0.0
	for i := range halves {
		length := float64(int(float64(utf8.RuneCountInString(halves[i].Text))*characterWidth) + 3)
		halves[i].Left, halves[i].Width, halves[i].TextAt, halves[i].Length = left, length+2*padding, left+padding, length
		left += halves[i].Width
	}
	return halves
}

// Width is that of the whole picture.
func (b badge) Width() float64 {
	right := b.Halves()[1]
	return right.Left + right.Width
}
