package input

import (
	"strings"

	"github.com/preflight/preflight/core"
)

// A Snapshot is a document that the core has read as a listing of tools.
type Snapshot struct {
	*Document
	Listing *core.Snapshot
}

// Evidence returns the place of a pointer into the stored form, such as a
// finding's evidence_path. The empty pointer is nowhere.
func (s Snapshot) Evidence(pointer string) Place {
	if pointer == "" {
		return Place{}
	}
	if strings.HasPrefix(pointer, "/tools/") && strings.Count(pointer, "/") == 2 {
		pointer += "/name" // says more about a whole tool than its first member would
	}
	return s.Locate(s.Listing.Locate(pointer).PointerFrom(s.Root))
}
