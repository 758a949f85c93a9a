package nearest_test

import (
	"testing"

	"github.com/facet-engine/facet/internal/nearest"
)

func TestNameFindsLikelyTyposOnly(t *testing.T) {
	names := []string{"Max", "Speed", "Field of View", "Translate"}
	for word, want := range map[string]string{
		"max": "Max", "Mxa": "Max", "Sped": "Speed", "FieldOfView": "Field of View", "field_of_veiw": "Field of View",
		"Translation": "Translate", "Min": "", "Scale": "", "": "",
	} {
		if got := nearest.Name(word, names); got != want {
			t.Errorf("Name(%q) = %q, want %q", word, got, want)
		}
	}
}
