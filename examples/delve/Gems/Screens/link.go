package screens

import (
	"cmp"
	"errors"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/gems/level"
	"github.com/facet-engine/facet/gems/multiplayer"
	"github.com/facet-engine/facet/gems/window"
	"github.com/facet-engine/facet/prefab"
)

// Link tells a client's player of trouble with the server, and goes to the title when that game is over.
type Link struct {
	Title prefab.Ref

	world  *entity.World
	notice string
}

// LinkType is the component type of [Link].
var LinkType = entity.Define(Link{Title: "Levels/Title.prefab"}, entity.Descriptor{
	UUID: "{0C6D95E2-B1F8-473A-A2C9-58E3D7146B0F}", Kind: entity.WorldSystem,
	Description: "Shows a lost link, and why a game online has ended",
})

// Activate watches the link. A notice lasts until the player starts another game.
func (l *Link) Activate(ctx entity.Context) error {
	l.world = ctx.World()
	return errors.Join(multiplayer.StatusBus.Connect(ctx, l.hear), window.DrawBus.Connect(ctx, l.draw),
		level.Bus.Connect(ctx, func(e level.Event) {
			if e.Name != string(l.Title) {
				l.notice = ""
			}
		}))
}

func (l *Link) hear(status multiplayer.Status, cause error) {
	switch l.notice = ""; {
	case status == multiplayer.Reconnecting:
		l.notice = "The link to the server is lost. Trying again…"
	case status == multiplayer.Offline && level.First(l.world) == "" && serverOf(l.world).Join != "":
		l.world.Handle().Stop(cause) // --join has failed
	case status == multiplayer.Offline:
		level.Load(l.world, string(l.Title))
		if cause != nil {
			l.notice = cause.Error()
		}
	}
}

func (l *Link) draw(c *window.Canvas) {
	notice := l.notice
	if _, seated := multiplayer.LocalPlayer(l.world); !seated && multiplayer.IsClient(l.world) {
		notice = cmp.Or(notice, "Joining…")
	}
	if notice != "" {
		c.OnScreen, c.Layer = true, 11
		banner(c, l.world, 495, window.Text{Text: notice, Size: 20, Color: gold})
	}
}

// A server is the one that the game was started to join, if any.
type server struct {
	Join string // its address
	multiplayer.JoinOptions
}

func serverOf(w *entity.World) (s server) {
	_ = gem.HostOf(w).Settings.Decode("/Multiplayer", &s) // that Gem has checked them
	return s
}
