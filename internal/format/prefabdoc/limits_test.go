package prefabdoc_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/facet-engine/facet/entity"
	"github.com/facet-engine/facet/internal/format/prefabdoc"
)

var long = strings.Repeat("x", 100_000)

// placed returns files in which "0" places a prefab 10,000 times.
func placed(prefab string) files {
	f := chain(5, 10)
	f["4"] = prefab
	return f
}

func entities(n int) string {
	return repeat(n, func(i int) string { return fmt.Sprintf(`"E%d": {}`, i) })
}

func TestLimitsCountBytes(t *testing.T) {
	copies := chain(3, 10)
	copies["2"] = document("", instance("I", "text", repeat(100, func(i int) string {
		return fmt.Sprintf(`{"op": "copy", "from": "/Entities/E", "path": "/Entities/E%d"}`, i)
	})))
	copies["text"] = document(`"E": {"Name": "`+long+`"}`, "")
	alias := long[:3000]
	aliased := chain(4, 10)
	aliased["0"], aliased["3"] = document("", instance(alias, "1")), document(entities(1000), "")

	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"a name":              {placed(`{"ContainerEntity": {"Name": "` + long + `"}}`), "MiB of text"},
		"a string":            {placed(document(`"E": `+body("", `"G": {"$type": "Turret", "Ammo": ["`+long+`"]}`), "")), "MiB of text"},
		"a key":               {placed(document(`"E": `+body("", `"`+long+`": {"$type": "Turret"}`), "")), "MiB of text"},
		"a type":              {placed(document(`"E": `+body("", `"G": {"$type": "`+long+`"}`), "")), "MiB of text"},
		"a source":            {placed(document("", instance("I", long))), "MiB of text"},
		"escapes":             {placed(`{"ContainerEntity": {"Name": "` + strings.Repeat("<", 10_000) + `"}}`), "MiB of text"},
		"copies":              {copies, "MiB of text"},
		"an alias":            {files{"0": document("", instance(long, "1")), "1": document(entities(10), "")}, "an alias path of over"},
		"a container's alias": {files{"0": `{"ContainerEntity": {"Id": "` + long + `"}}`}, "an alias path of over"},
		"an alias from a patch": {
			files{"0": document("", instance("I", "1", op("add", "/Entities/"+long, "{}"))), "1": document("", "")}, "an alias path of over",
		},
		"an alias over many entities": {aliased, "MiB of alias paths"},
		"problems found again in each instance": {files{
			"0": document("", repeat(600, func(i int) string { return instance(fmt.Sprint("I", i), "1", op("add", "/Entities/New", "{}")) })),
			"1": document(`"E": {"Components": [`+repeat(500, func(int) string { return "0" })+`]}`, ""),
		}, "problems"},
	} {
		if _, err := c.files.loader().Load("0"); !errors.Is(err, prefabdoc.TooLarge) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %.300v, want a refusal for %s", name, err, c.want)
		}
	}
}

func TestProblemsDoNotRepeatALongName(t *testing.T) {
	named := func(components string) string { return `{"Name": "` + long + `", "Components": {` + components + `}}` }
	p := files{
		"0": document(`"E": `+named(`"A": {}, "B": {"$type": "Turret", "Target": "gone", "Rnage": 1}`),
			instance("I", "./"+strings.Repeat("./", 50_000)+"1", op("remove", "/Entities/E/Components/Gone", ""))),
		"1": document(`"E": `+named(""), ""),
	}.load(t, "0")
	e := p.Entity("E")
	_, problems := p.Decode(e, e.Find(turretType), func(*prefabdoc.Entity) entity.ID { return 0 })
	if problems = append(problems, p.Problems...); len(problems) != 4 || len(problems.Error()) > 4000 {
		t.Errorf("%d problems take %d bytes: %.1000v", len(problems), len(problems.Error()), problems)
	}
}

func TestAComponentThatIsPlacedOftenGivesItsShareOfProblems(t *testing.T) {
	unknown := repeat(200, func(i int) string { return fmt.Sprintf(`"U%d": 0`, i) })
	p := placed(`{"ContainerEntity": {"Components": [{"$type": "Turret", `+unknown+`, "Range": "far"}]}}`).load(t, "0")
	e := p.Entities[len(p.Entities)-1]
	_, problems := p.Decode(e, e.Find(turretType), func(*prefabdoc.Entity) entity.ID { return 0 })
	if len(problems)*10_000 > prefabdoc.MaxProblems || problems.Err() == nil || !strings.Contains(problems.Error(), "has more problems") {
		t.Errorf("got %d problems, which must be few, keep the error and tell of the rest: %v", len(problems), problems)
	}
}
