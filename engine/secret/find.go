// Package secret keeps the secrets of an environment out of text.
package secret

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// shortest is the length under which a value would be found in too much else.
const shortest = 6

var (
	secretName = regexp.MustCompile(`(?i)SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|WEBHOOK|(TOKEN|(API|ACCESS|PRIVATE)KEY)S?($|_)|` +
		`(^|_)(KEYS?|PASS|PW|PAT|JWT|AUTH|AUTHORIZATION|COOKIE|SALT|DSN)($|_)|_PWD$`)
	// These say something about a secret, and are none.
	aboutSecret = regexp.MustCompile(`(?i)(^|_)PUBLIC_KEY|_(FILE|PATH|DIR|SOCK|ID|NAME|USER|USERNAME|HOST|PORT|DOMAIN|TYPE|METHOD|MODE|PROVIDER|` +
		`BACKEND|DRIVER|ALGORITHM|ENABLED|LENGTH|TTL|TIMEOUT|HEADER|PREFIX|HELPER|STORE)$|^GIT_CONFIG_KEY_\d+$`)
	addressName = regexp.MustCompile(`(?i)_(URL|URI|ENDPOINT)$`)
	hookName    = regexp.MustCompile(`(?i)WEBHOOK|SECRET`)
	// The services that issue these mark them, so their names don't matter.
	knownShape = regexp.MustCompile(`^(gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_(live|test)_|sk-|npm_|pypi-|AKIA|eyJ)[\w.-]{16,}$|-----BEGIN [A-Z ]*PRIVATE KEY`)

	userInfo  = regexp.MustCompile(`(?:://|^)([^\s:/@]*):([^\s/]\S*)@[\w\[]`)
	tokenUser = regexp.MustCompile(`://([\w.-]{20,})@`)
	parameter = regexp.MustCompile(`(?i)(?:password|passwd|pwd|secret|token|api_?key|private_key|accountkey|\bsig)(?:=|":\s*")([^\s&;"']+)`)

	// Stock values guard nothing, and are words of ordinary output.
	stock = regexp.MustCompile(`(?i)^(enabled|disabled|default|required|optional|undefined|password|passwd|secret|example|changeme|testing|` +
		`development|production|localhost|postgres(ql)?|mariadb|mongodb|rabbitmq|elastic|minioadmin|\d{1,7})$`)
)

// In returns a Masker for the secrets among NAME=VALUE entries. The variables in
// named are secret whatever they are called.
func In(environ []string, named ...string) *Masker {
	var values []string
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if value = strings.TrimSpace(value); slices.Contains(named, name) || holdsSecret(name, value) {
			values = append(append(values, value), longLines(value)...)
		}
		values = append(values, passwordsIn(value)...)
	}
	var forms []string
	for _, value := range values {
		if len(value) >= shortest && !stock.MatchString(value) {
			forms = append(forms, spellings(value)...)
		}
	}
	slices.Sort(forms)
	return newMasker(slices.Compact(forms))
}

func holdsSecret(name, value string) bool {
	if knownShape.MatchString(value) {
		return true
	}
	if !secretName.MatchString(name) || aboutSecret.MatchString(name) || addressName.MatchString(name) && !hookName.MatchString(name) {
		return false
	}
	_, err := os.Stat(value)
	return err != nil || !filepath.IsAbs(value)
}

// longLines returns the lines of a key in PEM or the like, which output may indent or quote one by one.
func longLines(value string) []string {
	return slices.DeleteFunc(strings.Fields(value), func(line string) bool { return len(line) < telling })
}

// passwordsIn finds those in URLs and connection strings.
func passwordsIn(value string) []string {
	var passwords []string
	for _, match := range userInfo.FindAllStringSubmatch(value, -1) {
		// The pair is what HTTP's basic authentication encodes.
		passwords = append(passwords, match[2], base64.StdEncoding.EncodeToString([]byte(match[1]+":"+match[2])))
		if decoded, err := url.PathUnescape(match[2]); err == nil {
			passwords = append(passwords, decoded)
		}
	}
	for _, match := range slices.Concat(tokenUser.FindAllStringSubmatch(value, -1), parameter.FindAllStringSubmatch(value, -1)) {
		passwords = append(passwords, match[1])
	}
	return passwords
}

// spellings returns a value as programs print it: plain, quoted, escaped and encoded.
func spellings(value string) []string {
	unquoted := func(text string) string { return text[1 : len(text)-1] }
	asJSON, _ := json.Marshal(value) // A string always encodes.
	quoted := unquoted(strconv.Quote(value))
	inSingleQuotes := strings.ReplaceAll(quoted, `\"`, `"`)
	return []string{
		value, quoted, inSingleQuotes, strings.ReplaceAll(inSingleQuotes, `'`, `\'`), unquoted(strconv.Quote(quoted)),
		unquoted(string(asJSON)), strings.ReplaceAll(quoted, "/", `\/`),
		url.QueryEscape(value), url.PathEscape(value), html.EscapeString(value),
		base64.RawStdEncoding.EncodeToString([]byte(value)), base64.RawURLEncoding.EncodeToString([]byte(value)),
	}
}
