package words

import "fmt"

// The user's own methods, beside the generated files.

func (v Varint) String() string               { return fmt.Sprint("low ", v.Low) }
func (p *Sizes) String() string               { return "sizes of " + p.Body }
func (p *Sizes) Clone() Sizes                 { return *p }
func (p *Sizes) Equal(body string) bool       { return p.Body == body }
func (p *Sizes) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, "%q", p.Body), nil }
func (p *Sizes) UnmarshalJSON(b []byte) error {
	_, err := fmt.Sscanf(string(b), "%q", &p.Body)
	return err
}
