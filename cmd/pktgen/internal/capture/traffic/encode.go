package traffic

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pktgen/pktgen/internal/diag"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/syntax"
	"github.com/pktgen/pktgen/internal/text/plaintext"
)

// maxJSONSize is the most that one packet may take as JSON.
const maxJSONSize = 32 << 20

// extraKeys are what a line may have beside its packet. All but the time can change its bytes.
var extraKeys = []string{"context", "from", "time", "connection"}

// Encoder reads JSON lines from one input.
type Encoder struct {
	Codec interp.Codec
	Name  string // of the input, for messages

	// Emit takes the bytes of each line, or a [diag.Failure].
	Emit func([]byte, error)
	// Idle is called before each read, which may block. Its error ends the run.
	Idle func() error

	secrets secrets
	carried carried
}

// Run encodes all of input. A bad line goes to Emit; the error is about the input as a whole.
func (e *Encoder) Run(input io.Reader) error {
	e.secrets, e.carried = secretsOf(e.Codec), newCarried(e.Codec)
	lines := bufio.NewScanner(plaintext.NewReader(&pausingReader{Reader: input, idle: e.Idle}))
	lines.Buffer(make([]byte, 64<<10), maxJSONSize)
	lines.Split(splitLines())
	number := 1
	for ; lines.Scan(); number++ {
		// Files that are joined keep their byte order marks.
		text, first := bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")), number
		switch trimmed := bytes.TrimSpace(text); {
		case len(trimmed) == 0 || trimmed[0] == '#' || bytes.HasPrefix(trimmed, []byte("//")) || bytes.HasPrefix(trimmed, []byte("```")):
			continue
		case bytes.IndexByte(text[:min(len(text), 2)], 0) >= 0: // every line would fail, and show any secret in it
			return fmt.Errorf("%s:%d: %s", e.Name, first, plaintext.HasNUL)
		case trimmed[0] == '[':
			return fmt.Errorf(`%s:%d: this is a JSON array; write one object on each line, as "jq -c .[]" does`, e.Name, first)
		case string(trimmed) == "{":
			// An object that jq or an editor has spread over lines ends in the column where it began.
			end := append(bytes.Clone(text[:bytes.IndexByte(text, '{')]), '}')
			text = bytes.Clone(text)
			for done := false; !done && len(text) <= maxJSONSize && lines.Scan(); number++ {
				text, done = append(append(text, '\n'), lines.Bytes()...), bytes.HasPrefix(lines.Bytes(), end)
			}
		}
		if len(text) > maxJSONSize {
			return e.tooLong(first)
		}
		b, err := e.encode(first, bytes.TrimRightFunc(text, unicode.IsSpace))
		if err != nil && e.secrets.namedIn(text) {
			err = unquoted(err)
		}
		e.Emit(b, err)
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return e.tooLong(number)
	}
	return lines.Err()
}

// splitLines is [bufio.ScanLines] that does not search the start of a long line again after each read.
func splitLines() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	}
}

func (e *Encoder) tooLong(line int) error {
	return fmt.Errorf("%s:%d: the JSON of one packet is longer than the limit of %d MiB", e.Name, line, maxJSONSize>>20)
}

func (e *Encoder) encode(line int, text []byte) ([]byte, error) {
	var diags diag.List
	root := syntax.ParseJSON(e.Name, line, text, &diags)
	if root == nil && e.secrets.namedIn(text) { // the message may quote a word of it
		return nil, diag.Failure{{Pos: diags.All()[0].Pos, Message: "invalid JSON, which is not shown because it may hold a secret"}}
	}
	if root == nil {
		return nil, diags.Err()
	}
	from, codec, standsAlone := root.Get("from"), e.Codec, root.Get("connection") != nil
	if !standsAlone {
		codec.Context = e.carried.context
	}
	if given := root.Get("context"); given != nil {
		codec.Context = readContext(codec, given, &diags)
	}
	root.Pairs = slices.DeleteFunc(root.Pairs, func(pair syntax.Pair) bool { return slices.Contains(extraKeys, pair.Key.Text) })
	message, ok := interp.ReadMessage(e.Codec.Schema, root, &diags)
	if ok && from != nil {
		checkSender(message.Packet, from, &diags)
		codec.Sender = ParseSide(from.Text)
	}
	if diags.Errors() > 0 {
		return nil, diags.Err()
	}
	b, err := codec.Encode(message)
	if err == nil {
		codec.Context, err = codec.After(message)
	}
	if err == nil && !standsAlone {
		e.carried.take(codec.Context)
	}
	var fault *interp.Error
	if errors.As(err, &fault) {
		diags.Errorf(locate(root, fault.Path).Pos, "%v", err)
		return nil, diags.Err()
	}
	return b, err
}

// readContext returns the codec's context with the values that a line gives.
func readContext(codec interp.Codec, given *syntax.Node, diags *diag.List) model.Context {
	context, names := slices.Clone(codec.Context), model.Names(codec.Schema.Context)
	if given.Kind != syntax.Mapping {
		diags.Errorf(given.Pos, "context: expected an object of names and values")
	}
	for _, pair := range given.Pairs {
		name := pair.Key.Text
		i := slices.Index(names, name)
		var err error
		switch {
		case i < 0:
			diags.Errorf(pair.Key.Pos, "context: %s has no context %q%s", codec.Schema.Name, name, diag.Hint(name, names))
		case pair.Value.Kind != syntax.Scalar:
			err = errors.New("expected a single value")
		default:
			context[i], err = interp.ReadContextValue(codec.Schema.Context[i], pair.Value.Text)
		}
		if err != nil {
			diags.Errorf(pair.Value.Pos, "context: %s: %v", name, err)
		}
	}
	return context
}

func checkSender(p *model.Packet, from *syntax.Node, diags *diag.List) {
	switch side := ParseSide(from.Text); {
	case side == 0:
		diags.Errorf(from.Pos, `from: expected "server" or "client"`)
	case !p.From.Has(side):
		diags.Errorf(from.Pos, "from: only the %s sends %s", p.From, p.Name)
	}
}

// ParseSide reads "server" or "client", and returns zero for any other word.
func ParseSide(word string) model.Direction {
	return map[string]model.Direction{"server": model.FromServer, "client": model.FromClient}[word]
}

// locate follows a path such as stages[2].percent as far as the JSON has it.
func locate(root *syntax.Node, path string) *syntax.Node {
	node := cmp.Or(root.Get("value"), root)
	for _, step := range strings.FieldsFunc(path, func(r rune) bool { return r == '.' || r == '[' || r == ']' }) {
		next := node.Get(step)
		if i, err := strconv.Atoi(step); err == nil {
			next = nil
			if i >= 0 && i < len(node.Items) {
				next = node.Items[i]
			}
		}
		if next == nil {
			break
		}
		node = next
	}
	return node
}
