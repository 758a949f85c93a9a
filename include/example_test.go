package include_test

import (
	"fmt"
	"strings"

	"github.com/facet-engine/facet/include"
)

func ExampleHeader() {
	for line := range strings.Lines(include.Header()) {
		if strings.HasPrefix(line, "#define FACET_ABI_VERSION") {
			fmt.Print(line)
		}
	}
	// Output: #define FACET_ABI_VERSION 2
}
