package vary

import (
	"math"
	"math/big"
	"strconv"

	"github.com/cupel/cupel/engine/witness"
)

// limits are the powers of two at which machines' numbers end.
var limits = []uint{7, 8, 15, 16, 31, 32, 53, 63, 64}

func whole(n int) *big.Rat { return big.NewRat(int64(n), 1) }

func power(base, exponent int) *big.Rat {
	return new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(int64(base)), big.NewInt(int64(exponent)), nil))
}

// Number reads an Int or a Float. What is not finite counts as zero.
func Number(v witness.Value) *big.Rat {
	if number, ok := new(big.Rat).SetString(v.Text); ok {
		return number
	}
	return new(big.Rat)
}

// WithNumber returns a number of the same kind as another, so rounded down if that is an Int.
func WithNumber(like witness.Value, number *big.Rat) witness.Value {
	if like.Kind == witness.Int {
		like.Text = new(big.Int).Div(number.Num(), number.Denom()).String()
		return like
	}
	float, _ := number.Float64()
	like.Text = strconv.FormatFloat(float, 'g', -1, 64)
	return like
}

func (v *Varier) number(old witness.Value) witness.Value {
	if old.Kind == witness.Float && v.chance(30) {
		old.Text = strconv.FormatFloat(pick(v.rand, []float64{math.Inf(1), math.Inf(-1), math.NaN(), math.MaxFloat64, -math.MaxFloat64}), 'g', -1, 64)
		return old
	}
	if !v.typed && v.chance(6) {
		old.Kind = pick(v.rand, []witness.Kind{witness.Int, witness.Float})
	}
	next := v.near(Number(old))
	if old.Kind == witness.Float && v.chance(2) {
		digits := 1 + v.rand.IntN(1+v.rand.IntN(10))
		fraction := pick(v.rand, []*big.Rat{whole(1), whole(-1), whole(5), whole(v.rand.IntN(int(math.Pow10(digits))))})
		next.Add(next, fraction.Quo(fraction, power(10, digits)))
	}
	if v.tame && new(big.Rat).Abs(next).Cmp(whole(tameLimit)) > 0 {
		next = whole(v.rand.IntN(100))
	}
	return WithNumber(old, next)
}

// tameLimit bounds the numbers for a function that large ones have kept busy.
const tameLimit = 10_000

// near returns a number that code is likely to treat in another way than the one given.
func (v *Varier) near(old *big.Rat) *big.Rat {
	next := new(big.Rat)
	switch v.rand.IntN(17) {
	case 0, 1, 2, 3:
		next.Set(v.constant())
	case 4:
		next.Mul(v.constant(), v.constant())
	case 5:
		next.Mul(old, v.constant())
	case 6:
		if by := v.constant(); by.Sign() != 0 {
			next.Quo(old, by)
		}
	case 7:
		next.Add(old, next.Mul(v.constant(), whole(2*v.rand.IntN(2)-1)))
	case 8:
		return next.Add(old, whole(v.rand.IntN(7)-3))
	case 9, 10:
		return whole(v.rand.IntN(14) - 2)
	case 11:
		next = power(10, v.rand.IntN(1+v.rand.IntN(30)))
	case 12, 16:
		next = power(2, pick(v.rand, []int{v.rand.IntN(64), 10 * v.rand.IntN(7), int(pick(v.rand, limits)), v.size(64)}))
	case 13:
		return next.Neg(old)
	default:
		return whole(v.rand.IntN(int(math.Pow10(1 + v.rand.IntN(1+v.rand.IntN(18))))))
	}
	if v.chance(2) {
		next.Add(next, whole(2*v.rand.IntN(2)-1))
	}
	if v.chance(8) {
		next.Neg(next)
	}
	return next
}

func (v *Varier) constant() *big.Rat {
	if found, ok := fromCode(v, func(c *Constants) []*big.Rat { return c.numbers }); ok {
		return found
	}
	return whole(2)
}
