// Package record reads records: the letter R, a byte that gives a length, and a name of that length.
package record

import "errors"

// ErrMalformed is the only way in which Name should fail.
var ErrMalformed = errors.New("malformed record")

// Name returns the name in a record.
func Name(record string) (string, error) {
	if len(record) < 2 || record[0] != 'R' {
		return "", ErrMalformed
	}
	length := int(record[1])
	if length > len(record) { // The bug: it should be len(record)-2.
		return "", ErrMalformed
	}
	return record[2 : 2+length], nil
}
