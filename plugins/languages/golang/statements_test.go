package golang

import "testing"

func TestStatementsAreRemovedOneByOneAndByBranch(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"remove_statement", "f(); a++; ch <- 1; go g(); defer is(); b = 1", "f() ~> ", "a++ ~> ", "ch <- 1 ~> ", "go g() ~> ", "defer is() ~> ", "b = 1 ~> "},
		{"remove_statement", "_ = a; _, _ = a, b; n := 1; _ = n"},
		{"remove_statement", "_ = g()", ""},
		{"remove_statement", "_, a = a, b", ""},
		{"remove_statement", "for a = 0; ok; a++ {}; select { case ch <- 1: }"},
		{"remove_statement", "if ok { f(); g() }", "f() ~> ", "g() ~> "},
		{"remove_statement", "if ok { f(); g() } else { is() }", "f(); g() ~> ", "f() ~> ", "g() ~> ", "is() ~> "},
		{"remove_statement", "for range list { f(); g() }", "f(); g() ~> ", "f() ~> ", "g() ~> "},
		{"remove_statement", "for range list { if ok {} }", "if ok {} ~> "},
		{"remove_statement", "for ok { if no {} }"},
		{"remove_statement", "switch a { case 1: f(); g(); case 2: }", "f(); g() ~> ", "f() ~> ", "g() ~> "},
		{"remove_statement", "select { case <-ch: f(); g() }", "f(); g() ~> ", "f() ~> ", "g() ~> "},
		{"remove_statement", "switch a { case 1: f(); fallthrough; case 2: break }", "f() ~> "},
		{"remove_statement", "switch a { case 1: _ = b; break }", "_ = b; break ~> "},
		{"remove_statement", "switch a { case 1: break; _ = b }", "break; _ = b ~> ", "break ~> "},
		{"remove_statement", "switch a { case 1: trace(); trace(b) }"},
		{"remove_statement", "switch a { case 1: f(); trace(b) }", "f(); trace(b) ~> ", "f() ~> "},
		{"all", "trace(a+1, is())"},
	})
}

func TestJumpsAreChangedOnlyWhereTheyLeadElsewhere(t *testing.T) {
	t.Parallel()
	checkRows(t, [][]string{
		{"remove_statement", "if ok { _ = a; return }; _ = b", "return ~> "},
		{"remove_statement", "if ok { return }; _ = b"},
		{"remove_statement", "if ok { _ = a; return }"},
		{"remove_statement", "_ = func() { return }; _ = b"},
		{"remove_statement", "for ok { return }", "return ~> "},
		{"remove_statement", "for ok { break }", "break ~> "},
		{"remove_statement", "for ok { _ = a; continue }"},
		{"remove_statement", "for ok { continue; _ = a }", "continue ~> "},
		{"remove_statement", "for ok { switch { case no: continue; default: }; _ = a }", "continue ~> "},
		{"remove_statement", "for ok { switch { case no: if ok { _ = a; continue }; default: } }", "if ok { _ = a; continue } ~> "},
		{"remove_statement", "func _() int { if ok { _ = a; return 1 }; goto end; end: return 2 }"},
		{"loop_control", "for ok { if no { break }; continue }", "break ~> continue", "continue ~> break"},
		{"loop_control", "for ok { switch { case no: break }; select { default: continue } }"},
		{"loop_control", "l: for ok { switch { case no: break l } }", "break l ~> continue l"},
		{"loop_control", "for range list { f() }", "for range list { f() ; break }"},
		{"loop_control", "\tfor range list {\n\t\tf()\n\t}", "f() ~> f()\n\t\tbreak"},
		{"loop_control", "for range list {}; for range list { f(); return }; for ok { f() }"},
	})
}
