// Package api serves a list in pages.
package api

// Pages returns how many pages the items fill. An empty list has one.
func Pages(items, perPage int) int {
	if items == 0 {
		return 1
	}
	return (items + perPage - 1) / perPage
}
