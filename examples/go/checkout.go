// Package checkout prices an order.
package checkout

import (
	"errors"
	"log/slog"
)

// Cents is an amount of money.
type Cents int

const (
	freeShippingFrom Cents = 5000
	postage          Cents = 499
)

// ErrEmpty is the error of an order with nothing in it.
var ErrEmpty = errors.New("the order is empty")

// A Line is some pieces of one article.
type Line struct {
	Price  Cents
	Pieces int
}

// Total returns the price of an order, shipping included.
func Total(lines []Line) (Cents, error) {
	if len(lines) == 0 {
		return 0, ErrEmpty
	}
	var goods Cents
	for _, line := range lines {
		goods += line.Price * Cents(line.Pieces)
	}
	slog.Debug("priced an order", "goods", goods)
	return goods + Shipping(goods), nil
}

// Shipping is free for a large order.
func Shipping(goods Cents) Cents {
	if goods >= freeShippingFrom {
		return 0
	}
	return postage
}
