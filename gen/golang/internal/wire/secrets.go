package wire

// hidden writes what stands for a secret, as pktgen decode does.
func (w *jsonWriter) hidden() { w.b = append(w.next(), `{"hidden":true}`...) }

// A shownValue is a packet or a struct without its secrets.
type shownValue struct {
	name string
	json []byte
}

// String is for fmt, and for logs in text.
func (v shownValue) String() string { return v.name + string(v.json) }

// MarshalJSON is for logs in JSON.
func (v shownValue) MarshalJSON() ([]byte, error) { return v.json, nil }

// hideFault follows the reading of a secret.
func (r *jsonReader) hideFault(detail string) {
	if r.err != nil {
		r.err.Detail = detail
	}
}
