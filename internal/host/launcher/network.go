package launcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/gem"
)

// The Multiplayer Gem does the work. The launcher passes it the flags as settings.
const (
	networkModule   = "Multiplayer"
	networkSettings = "/Multiplayer"

	maxBots  = 10_000
	maxDelay = 2 * time.Second
)

// networkFlags take a game online.
type networkFlags struct {
	Host, Join    string
	Bots          int
	Delay, Jitter time.Duration
	Loss          percentage
	// PageQuery is the query of a web build's own address, which anyone can write.
	PageQuery string

	hosting, joining bool // by a flag, a setting or the page
}

// A percentage is a flag written as 5% or 0.05.
type percentage float64

func (p *percentage) Type() string   { return "share" }
func (p *percentage) String() string { return fmt.Sprint(float64(*p)) }

func (p *percentage) Set(text string) error {
	number, percent := strings.CutSuffix(text, "%")
	share, err := strconv.ParseFloat(number, 64)
	if percent {
		share /= 100
	}
	if err != nil || !(share >= 0 && share < 1) {
		return errors.New("give a share below the whole, as 5% or 0.05")
	}
	*p = percentage(share)
	return nil
}

func (n *networkFlags) define(set *pflag.FlagSet) {
	set.StringVar(&n.Host, "host", "", "let players join at this `address`; with none, or only a port, on this machine alone")
	set.StringVar(&n.Join, "join", "", "play on the server at this `address`, in place of the level")
	set.IntVar(&n.Bots, "bots", 0, "run `N` players with no window: beside --host, or in your place with --join")
	set.DurationVar(&n.Delay, "net-delay", 0, "add this `time` to each round trip, such as 150ms")
	set.DurationVar(&n.Jitter, "net-jitter", 0, "add up to this `time` to each packet, at random")
	set.Var(&n.Loss, "net-loss", "lose this `share` of the packets, such as 5%")
	set.StringVar(&n.PageQuery, "page-query", "", "")
	_ = set.MarkHidden("page-query") // it has just been defined
}

// AllowBareHost returns args with an empty address for a --host that has none. A
// flag that pflag lets go without a value could not be given one after a space.
func AllowBareHost(args []string) []string {
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if args[i] == "--host" && (i+1 == len(args) || strings.HasPrefix(args[i+1], "-")) {
			args[i] = "--host="
		}
	}
	return args
}

// firstGiven returns the first of the flags that the command line has, or "".
func (f *Flags) firstGiven(names ...string) string {
	if i := slices.IndexFunc(names, f.set.Changed); i >= 0 {
		return "--" + names[i]
	}
	return ""
}

func (f *Flags) checkNetwork() error {
	n := f.network
	switch {
	case f.set.Changed("host") && f.set.Changed("join"):
		return errors.New("a process either hosts or joins; leave out --host or --join")
	case f.set.Changed("join") && n.Join == "":
		return errors.New("--join needs the server's address, such as localhost:7777")
	case n.Bots < 0 || n.Bots > maxBots:
		return fmt.Errorf("--bots %d is out of range; give a number from 0 to %d", n.Bots, maxBots)
	case min(n.Delay, n.Jitter) < 0 || max(n.Delay, n.Jitter) > maxDelay:
		return fmt.Errorf("--net-delay and --net-jitter go from 0 to %v", maxDelay)
	}
	return f.checkOnline(f.set.Changed("host"), f.set.Changed("join"))
}

// checkOnline refuses the flags that do not go with hosting or joining.
func (f *Flags) checkOnline(hosting, joining bool) error {
	switch own := f.firstGiven("worlds", "save", "restore"); {
	case joining && own != "":
		return fmt.Errorf("a client's world belongs to its server; leave out %s, or --join", own)
	case (hosting || joining) && f.Pace.Variable:
		return errors.New("a server and its clients need fixed steps; leave out --variable-step")
	case (hosting || joining) && f.Record != "":
		return errors.New("a run with other players cannot be repeated; leave out --record")
	}
	return nil
}

// onlineSettings are those of the Gem that the launcher reads.
type onlineSettings struct {
	Host, Join string
	// Servers are the further addresses that a link to a web build may name.
	Servers []string
	Bots    int
}

// configureNetwork settles whether the run hosts or joins, and tells the Gem.
func (f *Flags) configureNetwork(c *app.Config) error {
	n, registry := &f.network, c.Host.Settings
	if c.Host.Kind == gem.Editor {
		return nil
	}
	if !loads(c, networkModule) {
		if given := f.firstGiven("host", "join", "bots", "net-delay", "net-jitter", "net-loss"); given != "" {
			return fmt.Errorf("%s needs the Multiplayer Gem; run facet gem enable Multiplayer", given)
		}
		return nil
	}
	var s onlineSettings
	if err := registry.Decode(networkSettings, &s); err != nil {
		return err
	}
	if err := cmp.Or(f.choose(&s, c.Host.Kind), s.follow(n.PageQuery), f.checkOnline(s.Host != "", s.Join != "")); err != nil {
		return err
	}
	if n.hosting, n.joining = s.Host != "", s.Join != ""; n.Bots > 0 && !n.hosting && !n.joining {
		return errors.New("--bots needs a server to play on; add --host, or --join ADDRESS")
	}
	if n.joining {
		c.Level = ""
	}
	if n.joining && s.Bots > 0 {
		c.NoWorldSystems, f.Headless = true, true
	}
	c.Pace = f.pace()

	var err error
	set := func(name string, value any) { err = cmp.Or(err, registry.Set(networkSettings+"/"+name, value)) }
	set("Host", s.Host)
	set("Join", s.Join)
	set("Bots", s.Bots)
	set("Stats", f.Stats)
	if f.firstGiven("net-delay", "net-jitter", "net-loss") != "" {
		set("Line", map[string]float64{"Delay": n.Delay.Seconds(), "Jitter": n.Jitter.Seconds(), "Loss": float64(n.Loss)})
	}
	return err
}

// choose puts the flags over the settings. A project's client and server share those,
// so where they have both addresses, the server hosts and the client joins.
func (f *Flags) choose(s *onlineSettings, kind gem.Kind) error {
	if f.set.Changed("bots") {
		s.Bots = f.network.Bots
	}
	switch {
	case f.set.Changed("host"):
		s.Host, s.Join = cmp.Or(f.network.Host, "127.0.0.1"), ""
	case f.set.Changed("join") && kind == gem.Server && s.Bots == 0:
		return errors.New("a dedicated server has no player to join with; leave out --server, or add --bots N")
	case f.set.Changed("join"):
		s.Host, s.Join = "", f.network.Join
	case kind == gem.Server:
		s.Join = ""
	case s.Join != "" || inBrowser:
		s.Host = ""
	}
	return nil
}

// follow takes the server and the match from a page's query. A stranger may have written
// that, so it can choose only among the servers that the game's own settings name.
func (s *onlineSettings) follow(query string) error {
	values, _ := url.ParseQuery(strings.TrimPrefix(query, "?")) // the rest may be anything
	server, match := values.Get("join"), values.Get("match")
	if server == "" && match == "" {
		return nil
	}
	known := slices.DeleteFunc(append([]string{s.Join}, s.Servers...), func(address string) bool { return address == "" })
	// An error does not quote the link, since the page shows it as the game's own words.
	if len(known) == 0 || server != "" && !slices.Contains(known, server) {
		return errors.New("this link is to a server that is not in the game's /Multiplayer/Servers, so it is not joined")
	}
	if !matchName.MatchString(match) {
		return errors.New("this link does not have the name of a match")
	}
	s.Join = cmp.Or(server, known[0])
	if match != "" {
		if slash := strings.LastIndex(s.Join, "/"); slash > strings.Index(s.Join, "//")+1 {
			s.Join = s.Join[:slash]
		}
		s.Join += "/" + match
	}
	return nil
}

var matchName = regexp.MustCompile(`^[\w-]{0,32}$`)

// configureMatches tells the Gem how the worlds of a server are arranged.
func (l *launch) configureMatches(c *app.Config) error {
	switch {
	case !l.flags.network.hosting || l.arrangement == inMainWorld:
		return nil
	case c.Host.Kind != gem.Server:
		return errors.New("only a dedicated server hosts several matches; add --server")
	case l.arrangement == onDemand:
		return c.Host.Settings.Set(networkSettings+"/MatchLevel", string(l.level))
	}
	return nil
}

// pace is that of the flags, but a run with other players keeps real time even with --frames.
func (f *Flags) pace() app.Pace {
	pace := f.Pace
	if f.online() {
		pace.Frames = 0
	}
	return pace
}

func (f *Flags) online() bool { return f.network.hosting || f.network.joining }

// runInRealTime is the loop of an online run with --frames and no window.
func runInRealTime(ctx context.Context, a *app.App) error { return a.Run(ctx, app.Pace{}) }
