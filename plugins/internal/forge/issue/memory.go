package issue

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"regexp"

	"github.com/zclconf/go-cty/cty"

	"github.com/cupel/cupel/engine"
	"github.com/cupel/cupel/plugins/internal/forge"
	"github.com/cupel/cupel/schema"
)

// maxMemory leaves half of an issue's body for people.
const maxMemory = 32 << 10

var memoryComment = regexp.MustCompile(`<!-- cupel-state ([A-Za-z0-9+/=]+) -->`)

// remember packs an open drop into a comment for its issue's body. Where the counts
// by function don't fit, it keeps only the scores.
func remember(drop schema.DropState) (string, error) {
	before, last := *drop.Before, *drop.Last
	last.LogicSurvivors, last.Mutants = nil, nil
	drop.Before, drop.Last = &before, &last

	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	if err := json.NewEncoder(writer).Encode(drop); err != nil {
		return "", err
	}
	if err := writer.Close(); err != nil {
		return "", err
	}
	text := base64.StdEncoding.EncodeToString(packed.Bytes())
	if len(text) > maxMemory && before.Mutants != nil {
		before.Mutants = nil
		return remember(drop)
	}
	if len(text) > maxMemory && before.LogicSurvivors != nil {
		before.LogicSurvivors = nil
		return remember(drop)
	}
	return "<!-- cupel-state " + text + " -->", nil
}

// remembered unpacks the drop in an issue's body. A body that someone has edited
// the drop out of has none.
func remembered(body string) schema.DropState {
	found := memoryComment.FindStringSubmatch(body)
	if found == nil {
		return schema.DropState{}
	}
	var drop schema.DropState
	reader, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewBufferString(found[1])))
	if err != nil || json.NewDecoder(io.LimitReader(reader, 100*maxMemory)).Decode(&drop) != nil {
		return schema.DropState{}
	}
	return drop
}

// Recall returns the drop that an open issue holds for the verdict that is being
// judged. It asks only where that issue's report would be sent.
func Recall(ctx context.Context, call *engine.Call) (schema.DropState, error) {
	if call.Run.CI == "" && !call.Publish && !call.DryRun {
		return schema.DropState{}, nil
	}
	for _, block := range call.Policy.Blocks {
		for _, service := range []*forge.Service{forge.GitHub, forge.GitLab} {
			follows := block.Kind == kindName(service) && block.Values["verdict"].RawEquals(cty.StringVal(call.Block.Address))
			if when, set := block.Values["when"]; !follows || set && when.RawEquals(cty.False) {
				continue
			}
			client, err := service.Connect(call, block)
			if err != nil {
				return schema.DropState{}, err
			}
			if !client.HasToken() {
				continue
			}
			if body, err := client.ReadIssue(ctx, call.Block.Address); body != "" || err != nil {
				return remembered(body), err
			}
		}
	}
	return schema.DropState{}, nil
}
