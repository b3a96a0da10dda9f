package prove

import "testing"

func TestSignatures(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		first, second string
		same          bool
	}{
		{"<Cart at 0x7f3a10> != None", "<Cart at 0x7f9b22> != None", true},
		{"<shop.Car...7f3a10> is open", "<shop.Car...7f9b22> is open", true},
		{"Cart@1b6d3586 is open", "Cart@4554617c is open", true},
		{"<Mock id='140211'> called", "<Mock id='139876'> called", true},
		{"took 1.52s at 12:00:01.5", "took 980ms at 12:00:03.25", true},
		{"stale at 1798216354.12", "stale at 1798216355.9", true},
		{"no file /tmp/x/a1/f.txt", "no file /tmp/x/b2/f.txt", true},
		{"no file /work/y/a1", "no file /work/y/b2", true},
		{"refused by 127.0.0.1:40211", "refused by 127.0.0.1:39877", true},
		{"{'a', 'b'} != set()", "{'b', 'a'} != set()", true},
		{"row 1 wrong\nrow 2 wrong", "row 2 wrong\nrow 1 wrong", true},
		{"<py3-any @ 140476448174656> in [<p...8166400>]", "<py3-any @ 139871203311040> in [<p...3310976>]", true},
		{"140476448174656 is not 94211873100320", "139871203311040 is not 93911873100112", true},
		{"3 @ 250", "3 @ 251", false},
		{"assert 3 == 4", "assert 5 == 4", false},
		{"got 0.5123", "got 0.9876", false},
		{"got 0x1f", "got 0x2f", false},
		{"got 482913", "got 193847", false},
		{"a < b", "a > b", false},
	} {
		if same := signature(test.first, "/tmp/x", "/work/y") == signature(test.second, "/tmp/x", "/work/y"); same != test.same {
			t.Errorf("%q and %q are the same: %v", test.first, test.second, same)
		}
	}
}
