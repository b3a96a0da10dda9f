package secret

import (
	"fmt"
	"strings"
	"testing"
)

func TestSecretsAreMaskedHoweverTheyArePrinted(t *testing.T) {
	t.Parallel()
	masker := In([]string{
		"SHOP_API_KEY=zq81-made-up-Jw72k", `DB_PASSWORD=o'k"x\9/&z`, "OWN=given-by-name",
		"DATABASE_URL=postgres://app:p%40ss-w0rd@db/shop", "CONNECTION=Server=db;Password=Tr0ub4dor;",
		"ANY=ghp_0123456789abcdefghij", "SIGNING_KEY=-----BEGIN KEY-----\nAAAAbbbbCCCCddddEEEEffffGGGG\n-----END KEY-----",
		"USE_TOKEN=true", "POSTGRES_PASSWORD=postgres", "KEY_FILE=config/key.pem", "KEYBOARD=colemak", "TOKENIZERS=parallel",
		"AUTH_URL=https://example.com/login", "APP_CREDENTIALS=" + t.TempDir(), "PWD=/nowhere/project", "COMMIT_TITLE=token: colemak",
	}, "OWN")
	for text, want := range map[string]string{
		"got zq81-made-up-Jw72k, twice zq81-made-up-Jw72k":   "got ***, twice ***",
		"'zq81-ma...p-Jw72k' != ''":                          "'***...***' != ''",
		"was zq81-m…":                                        "was ***…",
		"a zq81-made\n[9 bytes left out]\nJw72k b":           "a ***\n[9 bytes left out]\n*** b",
		"ends in zq81-made-":                                 "ends in ***",
		`"o'k\"x\\9/&z" 'o\'k"x\\9/&z' o%27k%22x%5C9%2F%26z`: `"***" '***' ***`,
		"Basic YXBwOnAlNDBzcy13MHJk":                         "Basic ***",
		"postgres://app:p%40ss-w0rd@db/shop p@ss-w0rd":       "postgres://app:***@db/shop ***",
		"Tr0ub4dor given-by-name ghp_0123456789abcdefghij":   "*** *** ***",
		"E   AAAAbbbbCCCCddddEEEEffffGGGG E":                 "E   *** E",
	} {
		if got := masker.Text(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	const harmless = "true postgres config/key.pem colemak parallel https://example.com/login /nowhere/project a made-up zq81 word"
	if got := masker.Text(harmless); got != harmless {
		t.Error(got)
	}
}

func TestADocumentKeepsItsShape(t *testing.T) {
	t.Parallel()
	masker := In([]string{`TOKEN=a"b<cdef`, "SECRET=message"})
	got := masker.JSON([]byte(`{"message": "is a\"b\u003ccdef", "file": ["message.py"], "notes": ["x", "message"]}`), "file")
	if want := `{"message": "is ***", "file": ["message.py"], "notes": ["x", "***"]}`; string(got) != want {
		t.Errorf("got %s", got)
	}
	var out strings.Builder
	if count, _ := fmt.Fprint(masker.Writer(&out), "a message"); count != 9 || out.String() != "a ***" {
		t.Errorf("wrote %d bytes: %q", count, out.String())
	}
}
