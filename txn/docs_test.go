package txn

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestEveryCodeIsDocumented(t *testing.T) {
	read := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	pages, code := read("../docs/errors.md")+read("../docs/bundle-format.md"), regexp.MustCompile(`[({ ]"([A-Z]+(?:_[A-Z]+)+)"`)
	for _, folder := range []string{".", "internal/*", "../internal/lock", "../internal/confined", "../internal/opstore", "../internal/vaultpath"} {
		sources, _ := filepath.Glob(folder + "/*.go")
		if len(sources) == 0 {
			t.Errorf("%s has no sources", folder)
		}
		for _, source := range sources {
			for _, match := range code.FindAllStringSubmatch(read(source), -1) {
				if !strings.HasSuffix(source, "_test.go") && !strings.Contains(pages, "`"+match[1]+"`") {
					t.Errorf("%s, from %s, is not in the docs", match[1], source)
				}
			}
		}
	}
}
