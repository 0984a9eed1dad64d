package oracle

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/preflight/preflight/testvectors/testenv"
)

// A Listing is one real tools/list result.
type Listing struct {
	Name  string // server@revision
	Text  []byte
	Tools []Object
}

// Corpus reads the real listings, sorted by name.
func Corpus(tb testing.TB) []Listing {
	tb.Helper()
	var listings []Listing
	for _, path := range testenv.Corpus(tb) {
		listing := Listing{Name: strings.TrimSuffix(filepath.Base(path), ".json"), Text: testenv.Read(tb, path)}
		for _, tool := range AsArray(AsObject(Decode(listing.Text))["tools"]) {
			listing.Tools = append(listing.Tools, AsObject(tool))
		}
		listings = append(listings, listing)
	}
	return listings
}

// Revisions returns each pair of listings of one server, the older first.
func Revisions(listings []Listing) [][2]Listing {
	var pairs [][2]Listing
	for i, older := range listings {
		server, _, _ := strings.Cut(older.Name, "@")
		for _, newer := range listings[i+1:] {
			if strings.HasPrefix(newer.Name, server+"@") {
				pairs = append(pairs, [2]Listing{older, newer})
			}
		}
	}
	return pairs
}
