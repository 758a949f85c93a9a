package build

// Web is a browser.
var Web = Platform{"js", "wasm"}

// coldPackages parse and report, mostly while a game loads.
var coldPackages = []string{
	"archive/...", "encoding/csv", "encoding/gob", "encoding/json", "flag", "fmt", "go/...", "log/...", "math/big", "net/...", "os/...",
	"reflect", "regexp/...", "text/...",
	"github.com/go-json-experiment/...", "github.com/hajimehoshi/ebiten/v2/internal/shader...", "github.com/spf13/...",
	"golang.org/x/image/font/sfnt", "github.com/yuin/gopher-lua/parse", "github.com/yuin/gopher-lua/pm", EngineModule + "/gems/lua/...",
	EngineModule + "/app", EngineModule + "/gem", EngineModule + "/internal/format/...", EngineModule + "/internal/host/...",
	EngineModule + "/settings", EngineModule + "/snapshot",
}

// smallDownload returns the flags that switch off inlining in cold code, which
// takes a twelfth off a game for the browser.
func smallDownload() (flags []string) {
	for _, pattern := range coldPackages {
		flags = append(flags, "-gcflags="+pattern+"=-dwarf=false -l")
	}
	return flags
}
