package cgem

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unsafe"

	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/testenv"
)

// Libraries already built rely on these sizes. Only the first three may grow.
var mirrored = []struct {
	name   string
	goForm reflect.Type
	size   uintptr
}{
	{"FacetComponent", reflect.TypeFor[cComponent](), 160},
	{"FacetEnvironment", reflect.TypeFor[cEnvironment](), 224},
	{"FacetModule", reflect.TypeFor[cModule](), 32},
	{"FacetValue", reflect.TypeFor[cValue](), 72},
	{"FacetEntry", reflect.TypeFor[cEntry](), 144},
	{"FacetMessage", reflect.TypeFor[cMessage](), 128},
	{"FacetContext", reflect.TypeFor[cContext](), 64},
	{"FacetField", reflect.TypeFor[cField](), 72},
	{"FacetSignature", reflect.TypeFor[cSignature](), 24},
	{"FacetBus", reflect.TypeFor[cBus](), 32},
	{"FacetPart", reflect.TypeFor[cPart](), 24},
	{"FacetSpawn", reflect.TypeFor[cSpawn](), 56},
	{"FacetEntities", reflect.TypeFor[cEntities](), 16},
}

func TestTheHeaderAndItsMirrorAgree(t *testing.T) {
	if unsafe.Sizeof(uintptr(0)) != 8 {
		t.Skip("skipped: the ABI is for 64-bit platforms")
	}
	facts := map[string]any{
		"FACET_ABI_TAG": uint64(abiMagic<<32 | abiVersion), "FACET_DEFAULT_ORDER": defaultOrder, "FACET_FIELD_STATE": fieldState, "FACET_SINGLETON": moduleSingleton,
		"FACET_OK": statusOK, "FACET_FAILED": statusFailed, "FACET_INVALID": statusInvalid, "FACET_NOT_FOUND": statusNotFound,
		"FACET_NO_HANDLER": statusNoHandler, "FACET_ENDED": statusEnded, "FACET_WRONG_THREAD": statusWrongThread,
		"FACET_TIMER_AFTER": timerAfter, "FACET_TIMER_EVERY": timerEvery, "FACET_TIMER_RESUME": timerResume, "FACET_TIMER_CANCEL": timerCancel,
		"FACET_UNHANDLED": statusUnhandled, "FACET_SINGLE_HANDLER": singleHandler, "FACET_OPEN_RESULTS": openResults,
		"FACET_CLIENT": gem.Client, "FACET_SERVER": gem.Server, "FACET_EDITOR": gem.Editor,
	}
	for k := range kindAny + 1 {
		facts[k.String()] = k
	}
	for op, name := range functionNames {
		facts["offsetof(FacetEnvironment, "+name+")"] = unsafe.Offsetof(cEnvironment{}.functions) + uintptr(op)*8
	}
	for _, k := range []kind{kindVec2, kindVec3, kindQuat, kindColor, kindTransform} {
		for f := range k.natural().Fields() {
			facts[fmt.Sprintf("offsetof(Facet%s, %s)", k.natural().Name(), strings.ToLower(f.Name))] = f.Offset
		}
	}
	for _, m := range mirrored {
		if m.goForm.Size() != m.size {
			t.Errorf("%s has %d bytes, and libraries have %d", m.name, m.goForm.Size(), m.size)
		}
		facts["sizeof("+m.name+")"] = m.size
		for f := range m.goForm.Fields() {
			if f.Name != "_" && f.Name != "functions" {
				member := strings.ToLower(regexp.MustCompile("[A-Z]").ReplaceAllString(f.Name, "_$0"))
				member = strings.TrimSuffix(member, "_name") // Go cannot call one type
				facts[fmt.Sprintf("offsetof(%s, %s)", m.name, member)] = f.Offset
			}
		}
	}
	var text strings.Builder
	text.WriteString("#include \"facet.h\"\n")
	for expression, value := range facts {
		fmt.Fprintf(&text, "static_assert(%s == %d, \"%[1]s is %[2]d in Go\");\n", expression, value)
	}
	source := filepath.Join(t.TempDir(), "facts.cpp")
	if err := os.WriteFile(source, []byte(text.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	testenv.Compile(t, source, "-fpack-struct", "-fshort-enums", "-fno-exceptions", "-w") // flags that must not matter
}
