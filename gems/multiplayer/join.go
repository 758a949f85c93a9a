package multiplayer

import (
	"cmp"
	"strings"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/multiplayer/internal/transport"
	"github.com/facet-engine/facet/tick"
)

// Join makes w a client of the server at an address, as --join does: HOST:PORT, or
// HOST:PORT/MATCH. It is [Connect] over real sockets, so it does not wait, and
// [StatusBus] tells how the join goes. The error is of an address that cannot be used.
//
// The player is remembered by the address, unless [JoinOptions.Remember] gives another key.
func Join(w *entity.World, address string, options JoinOptions) error {
	o, ok := sharedOnline.Get(w)
	if !ok {
		return ErrNotEnabled
	}
	to, err := transport.ParseAddress(address)
	if err != nil {
		return err
	}
	dialer, err := o.dialer()
	if err != nil {
		return err
	}
	options.Remember = cmp.Or(options.Remember, to.String())
	route := dialer.Route(to)
	if to.Match == "" {
		rememberMatch(w, route, options.Remember)
	}
	Connect(w, route.Dial, options)
	tick.AfterStep(w, func() { stopHosting(w) }) // once its players have been told
	return nil
}

// matchFile, in the user's data, has the address of the latest match that a server
// chose for the player, and on its second line the key that it is remembered by.
const matchFile = "multiplayer-match.txt"

// rememberMatch has a player who starts the game again go back to the same match.
func rememberMatch(w *entity.World, route *transport.Route, key string) {
	files, log := gem.HostOf(w).UserData, w.Logger()
	text, _ := files.Read(matchFile) // without it, any match will do
	address, savedKey, _ := strings.Cut(string(text), "\n")
	if earlier, err := transport.ParseAddress(address); err == nil && savedKey == key && earlier.Match != "" {
		route.Earlier = &earlier
	}
	route.Seated = func(at transport.Address) {
		if at.Match == "" {
			return
		}
		log.Info("this player's match", "address", at)
		if err := files.Write(matchFile, []byte(at.String()+"\n"+key)); err != nil {
			log.Warn("the match will not be remembered", "error", err)
		}
	}
}
