// Package suggest finds inputs on which missed mutants differ from the real code, and writes tests of them.
// It knows no language: a language gives a driver that records and replays calls, and a printer of tests.
//
//	the calls that the project's tests make                   seeds.go
//	      │
//	      ▼                                      ┌─ new cases, near those that reach a mutant     vary/
//	  run on the real code, traced ◄─────────────┤
//	      │                     search.go        └─ numbers halfway between two paths            bisect.go
//	      ▼
//	  run those that reach a mutant with it on   replay.go
//	      │ they differ in a way that a test can check          compare.go
//	      ▼
//	  shrink                                     shrink.go
//	      ▼
//	  choose few cases that kill many, and that give the same in every process     choose.go
//	      ▼
//	  write tests                                write.go
//	      ▼
//	  on the reference path: they pass, and each fails with its mutant written      verify.go
//
// The search only proposes. Whatever it gets wrong costs time, since a test is offered on the word of the reference path alone.
package suggest
