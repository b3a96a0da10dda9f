package golang

import (
	"context"
	"errors"

	"github.com/cupel/cupel/engine"
)

func find(context.Context, engine.Search) (*engine.Findings, error) {
	return nil, errors.New("pending")
}
