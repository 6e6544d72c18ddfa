package index

// A visit is what a search knows of a node.
type visit struct {
	search   uint32 // the rest holds only if this is the number of the search in progress
	cost     uint32
	estimate uint32
	parent   uint32  // itself at a start
	quarter  quarter // of the parent
	heading  uint8   // of the edge from the parent
	bend     uint8   // likewise
	closed   bool
}

const visitsToAPage = 64

// visits has a place for each node, but allocates only the pages that a search reaches.
// Clearing memory for a whole facet would take longer than crossing it.
type visits struct {
	search uint32
	pages  []*[visitsToAPage]visit
}

// reset forgets every visit, and keeps the memory.
func (vs *visits) reset() {
	vs.search++
	if vs.search == 0 {
		*vs = visits{search: 1}
	}
}

// at returns a node's place, which holds a visit only if that has the number of this search.
func (vs *visits) at(node uint32) *visit {
	n := int(node / visitsToAPage)
	if n >= len(vs.pages) || vs.pages[n] == nil {
		vs.addPage(n)
	}
	return &vs.pages[n][node%visitsToAPage]
}

func (vs *visits) addPage(n int) {
	if n >= len(vs.pages) {
		vs.pages = append(vs.pages, make([]*[visitsToAPage]visit, n+1-len(vs.pages))...)
	}
	vs.pages[n] = new([visitsToAPage]visit)
}
