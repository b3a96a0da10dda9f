package harness

import (
	"reflect"
	"unsafe"
)

// A snapshot is a copy of all the memory that some variables lead to. While every piece is as it
// was, so is the whole: anything new could only be reached through a piece that has changed.
type snapshot struct{ pieces []piece }

// A piece is one object, array or map.
type piece struct {
	// now is the memory itself, and before its copy: two slices, or two maps.
	now, before reflect.Value
	// own says that no hidden state goes with it, so that it can be put back.
	own bool
	// variable names the first that leads to it.
	variable string
}

// A header is how a slice lies in memory, and in its first two fields a string.
type header struct {
	data             unsafe.Pointer
	length, capacity int
}

// bytesOf views the elements of a slice as text, to compare them.
func bytesOf(slice reflect.Value) string {
	view := header{data: unsafe.Pointer(slice.Pointer()), length: slice.Len() * int(slice.Type().Elem().Size())}
	return *(*string)(unsafe.Pointer(&view))
}

func (p *piece) isUnchanged() bool {
	if p.now.Kind() == reflect.Slice {
		return bytesOf(p.now) == bytesOf(p.before)
	}
	if p.now.Len() != p.before.Len() {
		return false
	}
	pair := reflect.MakeSlice(reflect.SliceOf(p.now.Type().Elem()), 2, 2)
	first, second := pair.Slice(0, 1), pair.Slice(1, 2)
	for entry := p.before.MapRange(); entry.Next(); {
		value := p.now.MapIndex(entry.Key())
		if !value.IsValid() {
			return false
		}
		first.Index(0).Set(value)
		if second.Index(0).Set(entry.Value()); bytesOf(first) != bytesOf(second) {
			return false
		}
	}
	return true
}

func (p *piece) restore() {
	if p.now.Kind() == reflect.Slice {
		reflect.Copy(p.now, p.before)
		return
	}
	for _, key := range p.now.MapKeys() {
		p.now.SetMapIndex(key, reflect.Value{})
	}
	copyMap(p.now, p.before)
}

func copyMap(to, from reflect.Value) {
	for entry := from.MapRange(); entry.Next(); {
		to.SetMapIndex(entry.Key(), entry.Value())
	}
}

func (s *snapshot) isUnchanged() bool {
	for i := range s.pieces {
		if !s.pieces[i].isUnchanged() {
			return false
		}
	}
	return true
}

// restore puts back what has changed, and reports whether it could.
func (s *snapshot) restore() bool {
	for i := range s.pieces {
		p := &s.pieces[i]
		if p.isUnchanged() {
			continue
		}
		if !p.own {
			return false
		}
		// A map keeps a key that does not equal itself.
		if p.restore(); !p.isUnchanged() {
			return false
		}
	}
	return true
}
