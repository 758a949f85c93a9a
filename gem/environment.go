package gem

import (
	"embed"
	"io"
	"io/fs"
	"log/slog"
	"os"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/settings"
	"github.com/facet-engine/facet/userdata"
)

// A Kind is a kind of application.
type Kind uint8

const (
	// Client is a game or a simulation. It loads the Gems' runtime modules.
	Client Kind = iota
	// Server is a dedicated server. It loads their server modules as well.
	Server
	// Editor is the editor or another tool. It loads all their modules.
	Editor
)

func (k Kind) String() string {
	switch k {
	case Server:
		return "server"
	case Editor:
		return "editor"
	default:
		return "client"
	}
}

// A Host is what modules and components can know about the application that
// they run in. Its fields are safe to use from any world's goroutine.
type Host struct {
	// Project is the project's name.
	Project string
	Kind    Kind
	// Settings is the merged settings registry.
	Settings *settings.Registry
	// Assets holds the files of the project and its Gems, on disk or embedded.
	Assets fs.FS
	// Output takes what the program prints for its user, as opposed to its
	// log. By default it is standard output.
	Output io.Writer
	// UserData holds the player's own files. By default they are kept in memory.
	UserData *userdata.Store
}

var sharedHost = entity.NewShared[Host]("gem.Host")

// HostOf returns the host of w's application. A world that has no [Manager]
// gets a client with no assets or settings.
func HostOf(w *entity.World) Host {
	host, _ := sharedHost.Get(w)
	return host.withDefaults()
}

func (h Host) withDefaults() Host {
	if h.Settings == nil {
		h.Settings = new(settings.Registry)
	}
	if h.Assets == nil {
		h.Assets = embed.FS{}
	}
	if h.UserData == nil {
		h.UserData = new(userdata.Store)
	}
	if h.Output == nil {
		h.Output = os.Stdout
	}
	return h
}

// An Environment is what InitializeDynamicModule gets.
type Environment struct {
	Host
	// Context is in the main world, and so reaches its buses and the shared
	// values. It ends just before UninitializeDynamicModule.
	Context entity.Context
	// Logger names the module in each record.
	Logger *slog.Logger
}
