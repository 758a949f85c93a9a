package metrics

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/prometheus/common/model"

	"github.com/facet-engine/facet/gems/metrics/internal/sink"
)

// builtIn is the kind of the names that no Gem may take.
const builtIn = "built-in metric"

// names holds the metrics by their escaped names. A registry takes any UTF-8
// name, but a scraper that does not ask for those gets an underscore in place of
// each unusual character, so a.b and a_b are one name to it.
type names map[string]metric

type metric struct{ name, kind string }

func escape(name string) string { return model.EscapeName(name, model.UnderscoreEscaping) }

func (n names) add(name, kind string) { n[escape(name)] = metric{name, kind} }

// check refuses what a registry accepts, but would spoil every scrape.
func (n names) check(s sink.Series, kind string) error {
	escaped := escape(s.Name)
	switch earlier, taken := n[escaped]; {
	case taken && earlier.name != s.Name:
		return fmt.Errorf("it and %s are both scraped as %s; rename one", earlier.name, escaped)
	case taken && earlier.kind != kind:
		return fmt.Errorf("it is a %s already; give the %s another name", earlier.kind, kind)
	case !utf8.ValidString(s.Help):
		return errors.New("its help is not valid UTF-8; correct it")
	}
	for _, suffix := range []string{"_bucket", "_count", "_sum"} {
		if strings.HasSuffix(escaped, suffix) {
			return fmt.Errorf("names that end in %s are kept for the parts of histograms; choose another", suffix)
		}
	}
	return checkLabels(s.Labels)
}

func checkLabels(labels map[string]string) error {
	spelling := map[string]string{}
	for _, label := range slices.Sorted(maps.Keys(labels)) {
		escaped := escape(label)
		switch earlier, taken := spelling[escaped]; {
		case taken:
			return fmt.Errorf("the labels %s and %s are both scraped as %s; rename one", earlier, label, escaped)
		// A label is escaped as a metric's name is, which lets a colon through.
		case strings.Contains(escaped, ":") || strings.HasPrefix(escaped, model.ReservedLabelPrefix):
			return fmt.Errorf("the label %s cannot be scraped; start it with a letter, and use letters, digits and _", label)
		}
		spelling[escaped] = label
	}
	return nil
}
