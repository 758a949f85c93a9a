package launcher

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/facet-engine/facet/app"
	"github.com/facet-engine/facet/gem"
	"github.com/facet-engine/facet/internal/host/plan"
	"github.com/facet-engine/facet/settings"
)

func TestFlagsSettingsAndLinksChooseTheServer(t *testing.T) {
	const servers = `{"Servers": ["eu.test", "wss://us.test/play/"]}`
	for _, c := range []struct {
		kind                 gem.Kind
		settings, args, want string
	}{
		{gem.Client, `{}`, "", "host= join= level=main"},
		{gem.Client, `{}`, "--host --bots 2", "host=127.0.0.1 join= level=main"},
		{gem.Client, `{"Join": "a"}`, "--host 7000", "host=7000 join= level=main"},
		{gem.Client, `{"Host": "b"}`, "--join a", "host= join=a level="},
		{gem.Client, `{"Host": "b", "Join": "a"}`, "", "host= join=a level="},
		{gem.Server, `{"Host": "b", "Join": "a"}`, "", "host=b join= level=main"},
		{gem.Server, `{}`, "--join a --bots 2", "host= join=a level="},

		{gem.Client, servers, "--page-query ?utm=1", "host= join= level=main"},
		{gem.Client, servers, "--page-query ?match=friday", "host= join=eu.test/friday level="},
		{gem.Client, servers, "--page-query ?join=wss://us.test/play/&match=a", "host= join=wss://us.test/play/a level="},
		{gem.Client, `{"Join": "a/old"}`, "--page-query ?match=new", "host= join=a/new level="},
		{gem.Client, `{"Join": "wss://a"}`, "--page-query ?match=new", "host= join=wss://a/new level="},
		{gem.Client, servers, "--page-query ?join=eu.test.other.test", "!not in the game's"},
		{gem.Client, `{}`, "--page-query ?match=a", "!not in the game's"},
		{gem.Client, servers, "--page-query ?match=../admin/", "!name of a match"},

		{gem.Client, ``, "--net-delay 1s", "!--net-delay needs the Multiplayer Gem; run facet gem enable Multiplayer"},
		{gem.Client, ``, "--page-query ?join=a", "host= join= level=main"},
		{gem.Server, `{}`, "--join a", "!leave out --server"},
		{gem.Client, `{}`, "--bots 2", "!add --host"},
		{gem.Client, `{}`, "--host --join a", "!either hosts or joins"},
		{gem.Client, `{"Join": "a"}`, "--worlds 2", "!leave out --worlds"},
		{gem.Client, `{}`, "--host --variable-step", "!fixed steps"},
		{gem.Client, `{}`, "--net-loss 5", "!as 5% or 0.05"},
		{gem.Client, `{}`, "--net-jitter -1s", "!from 0 to 2s"},
	} {
		config := app.Config{Host: gem.Host{Kind: c.kind, Settings: new(settings.Registry)}, Level: "main"}
		if c.settings != "" {
			config.Modules = []gem.Source{{Name: networkModule}}
			must(t, config.Host.Settings.UnmarshalJSON([]byte(`{"Multiplayer": `+c.settings+`}`)))
		}
		var f Flags
		f.Define(pflag.NewFlagSet("", pflag.ContinueOnError))
		err := f.set.Parse(AllowBareHost(strings.Fields(c.args)))
		if err == nil {
			err = f.Check()
		}
		if err == nil {
			err = f.configureNetwork(&config)
		}
		var s onlineSettings
		must(t, config.Host.Settings.Decode(networkSettings, &s))
		got := fmt.Sprintf("host=%s join=%s level=%s", s.Host, s.Join, config.Level)
		if words, bad := strings.CutPrefix(c.want, "!"); bad && !strings.Contains(fmt.Sprint(err), words) || !bad && (err != nil || got != c.want) {
			t.Errorf("%s with %s gives %q, %v; want %q", c.args, c.settings, got, err, c.want)
		}
	}
}

func TestAProjectsOwnFlagKeepsItsName(t *testing.T) {
	defer func(before *flag.FlagSet) { flag.CommandLine = before }(flag.CommandLine)
	flag.CommandLine = flag.NewFlagSet("game", flag.ContinueOnError)
	host := flag.String("host", "", "")
	t.Setenv(plan.DataVariable, dataFolder(t))
	if code := Main(programOf(), []string{"--host", "mine", "--frames", "1"}, nil); code != 0 || *host != "mine" {
		t.Errorf("it exits with %d, and the flag is %q", code, *host)
	}
}
