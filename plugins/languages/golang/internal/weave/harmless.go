package weave

import (
	"go/types"
	"regexp"
	"strings"
)

// anyOf matches a whole text against the patterns that spaces divide.
func anyOf(patterns string) *regexp.Regexp {
	return regexp.MustCompile(`^(` + strings.Join(strings.Fields(patterns), "|") + `)$`)
}

var (
	// harmlessPackages change only what they are given, or what the harness looks at.
	harmlessPackages = anyOf(`
		archive/.* bufio bytes cmp compress/.* container/.* context crypto crypto/(aes|cipher|ecdsa|ed25519|hmac|md5|rand|rsa|sha.*|subtle)
		database/sql/driver embed encoding encoding/(ascii85|asn1|base32|base64|binary|csv|hex|json|pem|xml) errors flag fmt go/(ast|constant|format|parser|printer|scanner|token)
		hash hash/.* html html/template image image/.* io io/fs io/ioutil iter maps math math/(big|bits|cmplx|rand/v2) mime/(multipart|quotedprintable)
		net/(mail|netip|textproto|url) path path/filepath reflect regexp regexp/syntax slices sort strconv strings sync sync/atomic
		testing testing/(fstest|iotest|quick) text/.* time unicode unicode/.*
		github\.com/(stretchr/testify|google/go-cmp|matryer/is|frankban/quicktest)(/.*)? gotest\.tools(/.*)?`)
	// lasting are the functions of those that do outlast a test.
	lasting = anyOf(`Register.* AfterFunc`)
	// harmlessNames are functions and methods of other packages. The harness looks at the environment, the folder and the files.
	harmlessNames = anyOf(`
		log\.(New|(Logger\.)?(Print|Fatal|Panic)(f|ln)?) math/rand\.(New.*|(Rand|Source|Source64|Zipf)\..*) mime\.(Format|Parse)MediaType
		net\.(Parse.*|IPv4.*|CIDRMask|(Join|Split)HostPort|(IP|IPMask|IPNet|HardwareAddr|Addr)\..*)
		net/http\.(NewRequest.*|NewServeMux|Error|NotFound|Redirect|SetCookie|StatusText|CanonicalHeaderKey|DetectContentType|ParseTime)
		net/http\.(Header|Request|Response|ResponseWriter|Cookie|Handler|HandlerFunc|ServeMux|Flusher)\..*
		net/http/httptest\.(NewRecorder|NewRequest.*|ResponseRecorder\..*)
		os\.(Getenv|LookupEnv|Environ|ExpandEnv|Expand|Setenv|Unsetenv|Getwd|Chdir|Getpid|Exit|Is[A-Z].*|TempDir|User.*Dir|DirFS)
		os\.(Pipe|Open|OpenFile|Create|CreateTemp|ReadFile|WriteFile|ReadDir|Stat|Lstat|Mkdir|MkdirAll|MkdirTemp|Remove|RemoveAll|Rename)
		os\.File\.(Read.*|Write.*|Close|Name|Seek|Stat|Sync) runtime\.(Caller|Callers|CallersFrames|FuncForPC|Gosched|KeepAlive|NumCPU|Stack|Version|(Func|Frames|Error)\..*)`)
)

// isHarmless reports whether using a name from outside the project is known to
// leave no state where the harness can't see it. Whatever is not listed may.
func isHarmless(object types.Object) bool {
	path := object.Pkg().Path()
	function, isFunction := object.(*types.Func)
	if !isFunction {
		// The harness reads a variable. Another module's type may have methods that are called through an interface.
		first, _, _ := strings.Cut(path, "/")
		_, isConstant := object.(*types.Const)
		return isConstant || !strings.Contains(first, ".") || harmlessPackages.MatchString(path)
	}
	if harmlessPackages.MatchString(path) {
		return !lasting.MatchString(object.Name())
	}
	return harmlessNames.MatchString(path + "." + receiverOf(function) + object.Name())
}

// receiverOf returns the name of a method's type and a dot, or "".
func receiverOf(function *types.Func) string {
	receiver := function.Signature().Recv()
	if receiver == nil {
		return ""
	}
	name := types.TypeString(receiver.Type(), func(*types.Package) string { return "" })
	return strings.TrimPrefix(name, "*") + "."
}
