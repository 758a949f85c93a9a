// Package websettings names what a host, such as the facet command, tells the
// Gems that serve the editor and the viewer. It links neither of them.
package websettings

const (
	// AddressPointer is the setting that holds the host and port to listen on.
	AddressPointer = "/Facet/Web/Address"
	// DefaultAddress is any free port of the loopback interface.
	DefaultAddress = "127.0.0.1:0"
	// TokenVariable is the environment variable that holds the token. It is
	// no setting, so that neither a command line nor a project's files hold it.
	TokenVariable = "FACET_WEB_TOKEN"

	// EditorPointer is the setting that holds an [Editor].
	EditorPointer = "/Facet/Editor"
)

// Editor says what the editor opens.
type Editor struct {
	// Folder is the project's. Nothing outside it is saved to.
	Folder string
	// Level is the prefab to open.
	Level string
	// Session, if set, is a file in which the editor notes what it has open. One
	// that starts and finds such a note opens that level in place of Level, and
	// takes back its unsaved work without asking.
	Session string
	// Problems, if set, is a file in which the host keeps a problem.List as JSON, such
	// as compile errors. The editor lists them with its own.
	Problems string
}
