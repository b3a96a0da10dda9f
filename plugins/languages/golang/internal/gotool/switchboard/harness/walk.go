package harness

import (
	"reflect"
	"runtime"
	"strings"
	"unsafe"
)

// These bound a snapshot, which has to be compared after each trial.
const (
	maxPieces = 100000
	maxBytes  = 32 << 20
)

// selfContained are the packages from outside the project whose values hold all of their own state.
const selfContained = " bufio bytes container/list container/ring flag math/big math/rand math/rand/v2 strings sync sync/atomic "

// A walker takes a snapshot.
type walker struct {
	snapshot
	seen  map[visit]bool
	bytes uintptr
	// opaque says that there is state which can't be read.
	opaque bool
	// variable is the one that is being followed.
	variable string
}

type visit struct {
	address uintptr
	kind    reflect.Type
	length  int
}

// takeSnapshot takes names and pointers by turns, and copies what they lead to, but for one object. It is nil if not all can be read.
func takeSnapshot(variables []interface{}, but reflect.Value) *snapshot {
	w := &walker{seen: map[visit]bool{{but.Pointer(), but.Type().Elem(), 1}: true}}
	for i := 0; i < len(variables); i += 2 {
		pointer := reflect.ValueOf(variables[i+1])
		w.variable = variables[i].(string)
		w.addArray(unsafe.Pointer(pointer.Pointer()), pointer.Type().Elem(), 1, true)
	}
	// The list grows meanwhile, which spares a long chain a deep stack.
	for i := 0; i < len(w.pieces) && !w.opaque; i++ {
		next := w.pieces[i]
		w.variable = next.variable
		if next.before.Kind() == reflect.Slice {
			w.elements(next.before, next.own)
			continue
		}
		for entry := next.before.MapRange(); entry.Next(); {
			w.value(addressable(entry.Key()), next.own)
			w.value(addressable(entry.Value()), next.own)
		}
	}
	if w.opaque {
		return nil
	}
	return &w.snapshot
}

func addressable(value reflect.Value) reflect.Value {
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	return copied
}

// isNew notes a piece, and counts it against the bounds.
func (w *walker) isNew(at visit, size uintptr) bool {
	if w.seen[at] || w.opaque {
		return false
	}
	w.seen[at], w.bytes = true, w.bytes+size
	w.opaque = len(w.pieces) > maxPieces || w.bytes > maxBytes
	return !w.opaque
}

func (w *walker) addArray(data unsafe.Pointer, element reflect.Type, length int, own bool) {
	size := uintptr(length) * element.Size()
	if size == 0 || !w.isNew(visit{uintptr(data), element, length}, size) {
		return
	}
	now := reflect.NewAt(reflect.SliceOf(element), unsafe.Pointer(&header{data, length, length})).Elem()
	before := reflect.MakeSlice(now.Type(), length, length)
	reflect.Copy(before, now)
	w.pieces = append(w.pieces, piece{now, before, own, w.variable})
}

func (w *walker) addMap(now reflect.Value, own bool) {
	if w.isNew(visit{now.Pointer(), now.Type(), -1}, uintptr(now.Len())*64) {
		before := reflect.MakeMapWithSize(now.Type(), now.Len())
		copyMap(before, now)
		w.pieces = append(w.pieces, piece{now, before, own, w.variable})
	}
}

func (w *walker) elements(list reflect.Value, own bool) {
	if isScalar(list.Type().Elem().Kind()) {
		return
	}
	for i := 0; i < list.Len(); i++ {
		w.value(list.Index(i), own)
	}
}

func isScalar(kind reflect.Kind) bool { return kind <= reflect.Complex128 || kind == reflect.String }

// value adds what an addressable value leads to.
func (w *walker) value(v reflect.Value, own bool) {
	if isScalar(v.Kind()) {
		return
	}
	// That lifts the guard on a field that is not exported.
	address := unsafe.Pointer(v.UnsafeAddr())
	switch v = reflect.NewAt(v.Type(), address).Elem(); {
	case v.Kind() == reflect.Array:
		w.elements(v, own)
	case v.Kind() == reflect.Struct:
		w.fields(v, isOwn(v.Type(), own))
	case v.IsNil() || v.Type() == typeOfType:
	case v.Kind() == reflect.Interface:
		w.value(addressable(v.Elem()), own)
	case v.Kind() == reflect.Pointer:
		w.addArray(*(*unsafe.Pointer)(address), v.Type().Elem(), 1, isOwn(v.Type().Elem(), own))
	case v.Kind() == reflect.Slice:
		w.addArray(*(*unsafe.Pointer)(address), v.Type().Elem(), v.Cap(), own)
	case v.Kind() == reflect.Map:
		w.addMap(v, own)
	case v.Kind() == reflect.Func:
		w.opaque = w.opaque || mayCapture(runtime.FuncForPC(v.Pointer()).Name())
	default:
		// What a channel or an unsafe pointer holds can't be read.
		w.opaque = true
	}
}

func (w *walker) fields(v reflect.Value, own bool) {
	kind := v.Type()
	if kind.PkgPath() == "sync/atomic" && strings.HasPrefix(kind.Name(), "Pointer[") {
		// Its first field is an empty array of the pointer's type, and its last the pointer.
		w.value(reflect.NewAt(kind.Field(0).Type.Elem(), unsafe.Pointer(v.Field(v.NumField()-1).UnsafeAddr())).Elem(), own)
		return
	}
	for i := 0; i < v.NumField(); i++ {
		w.value(v.Field(i), own)
	}
}

// isOwn reports whether a value of a type can be put back. Only a named struct says: any other is like its holder.
func isOwn(kind reflect.Type, holder bool) bool {
	if kind.Kind() != reflect.Struct || kind.PkgPath() == "" {
		return holder
	}
	for _, board := range boards {
		module := reflect.TypeOf(board).PkgPath()
		if strings.HasPrefix(strings.TrimSuffix(kind.PkgPath(), "_test")+"/", module[:strings.LastIndex(module, "/")+1]) {
			return true
		}
	}
	return strings.Contains(selfContained, " "+kind.PkgPath()+" ")
}

// typeOfType is that of a reflect.Type, which never changes.
var typeOfType = reflect.TypeOf(reflect.TypeOf(0))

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
