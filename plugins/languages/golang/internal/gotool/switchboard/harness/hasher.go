package harness

import (
	"math"
	"reflect"
	"runtime"
	"strings"
	"unsafe"
)

// budget bounds the values that one hash reads.
const budget = 200000

// A hasher sums up a graph of values. Its sums compare only within one process.
type hasher struct {
	sum   uint64
	count int
	seen  map[visit]bool
	// later has what pointers lead to, yet to be read.
	later []reflect.Value
	// opaque says that there was state which can't be read.
	opaque bool
}

type visit struct {
	address uintptr
	kind    reflect.Type
}

func (h *hasher) number(n uint64) {
	h.sum = (h.sum ^ n + 1) * 0x9E3779B97F4A7C15
	h.sum ^= h.sum >> 29
}

func (h *hasher) text(text string) {
	h.number(uint64(len(text)))
	for i := 0; i < len(text); i++ {
		h.number(uint64(text[i]))
	}
}

func (h *hasher) flag(set bool) bool {
	if h.number(0); set {
		h.number(1)
	}
	return set
}

func (h *hasher) value(v reflect.Value) {
	if h.count++; h.count > budget || h.opaque {
		h.opaque = true
		return
	}
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		h.flag(v.Bool())
	case reflect.Int <= kind && kind <= reflect.Int64:
		h.number(uint64(v.Int()))
	case reflect.Uint <= kind && kind <= reflect.Uintptr:
		h.number(v.Uint())
	case kind == reflect.Float32 || kind == reflect.Float64:
		h.number(math.Float64bits(v.Float()))
	case kind == reflect.Complex64 || kind == reflect.Complex128:
		h.number(math.Float64bits(real(v.Complex())))
		h.number(math.Float64bits(imag(v.Complex())))
	case kind == reflect.String:
		h.text(v.String())
	case kind == reflect.Array:
		h.elements(v)
	case kind == reflect.Struct:
		h.fields(v)
	case !h.flag(v.IsNil()):
		h.reference(v)
	}
}

func (h *hasher) elements(v reflect.Value) {
	for i := 0; i < v.Len(); i++ {
		h.value(v.Index(i))
	}
}

func (h *hasher) fields(v reflect.Value) {
	kind := v.Type()
	if kind.PkgPath() == "sync/atomic" && strings.HasPrefix(kind.Name(), "Pointer[") {
		// Its first field is an empty array of the pointer's type, and its last the pointer.
		h.value(reflect.NewAt(kind.Field(0).Type.Elem().Elem(), unsafe.Pointer(v.Field(v.NumField()-1).Pointer())))
		return
	}
	for i := 0; i < v.NumField(); i++ {
		h.value(v.Field(i))
	}
}

// reference reads what a value that is not nil leads to. Addresses count, as a
// fresh copy of the same data is a change to whoever holds the old one.
func (h *hasher) reference(v reflect.Value) {
	if v.Kind() == reflect.Interface {
		h.text(v.Elem().Type().String())
		h.value(v.Elem())
		return
	}
	h.number(uint64(v.Pointer()))
	switch v.Kind() {
	case reflect.Slice:
		h.number(uint64(v.Len()))
		h.elements(v.Slice(0, v.Cap()))
	case reflect.Pointer:
		if here := (visit{v.Pointer(), v.Type()}); !h.seen[here] && !isType(v.Type()) {
			h.seen[here] = true
			h.later = append(h.later, v.Elem())
		}
	case reflect.Map:
		h.entries(v)
	case reflect.Func:
		h.opaque = h.opaque || mayCapture(runtime.FuncForPC(v.Pointer()).Name())
	default:
		// What a channel or an unsafe pointer holds can't be read.
		h.opaque = true
	}
}

// entries and followPointers add their parts up, as a map has no order.
func (h *hasher) entries(v reflect.Value) {
	total := h.sum
	for entry := v.MapRange(); entry.Next(); {
		h.sum = 0
		h.value(entry.Key())
		h.value(entry.Value())
		total += h.sum
	}
	h.sum = total
}

func (h *hasher) followPointers() {
	total := h.sum
	for len(h.later) > 0 {
		next := h.later[len(h.later)-1]
		h.later, h.sum = h.later[:len(h.later)-1], uint64(next.UnsafeAddr())
		h.value(next)
		total += h.sum
	}
	h.sum = total
}

var typeOfType = reflect.TypeOf(reflect.TypeOf(0))

// isType reports whether a pointer is a reflect.Type, which never changes.
func isType(pointer reflect.Type) bool { return pointer == typeOfType }

// mayCapture reports whether a function may be a closure with variables of its
// own. A literal that stands directly in a package's declarations has none.
func mayCapture(name string) bool {
	outer := strings.TrimRight(name, "0123456789")
	if outer == name {
		return strings.HasSuffix(name, "-fm") || strings.HasPrefix(name, "reflect.")
	}
	if strings.HasSuffix(outer, ".init.func") || strings.HasSuffix(outer, ".glob..func") {
		return false
	}
	return strings.HasSuffix(outer, ".func") || strings.HasSuffix(outer, ".")
}
