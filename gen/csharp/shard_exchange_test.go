package csharp

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen/csharp/internal/codec"
	"github.com/pktgen/pktgen/gen/gentest/cstest"
	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/sample"
)

// exchange is a request to the C# driver, and the answer that Go gives.
type exchange struct {
	request, want string
	also          func(got string) bool // accepts another answer, if set
	framing       bool                  // only the csharp target can answer
}

// script collects exchanges for one schema. The interpreter gives the answers.
type script struct {
	schema    *model.Schema
	exchanges []exchange

	// These also see each value and each run of bytes.
	checkValue func(model.Context, interp.Message)
	checkBytes func(model.Context, *model.Packet, []byte)
}

func (s *script) add(verb string, subject any, context model.Context, words, want string) *exchange {
	request := fmt.Sprintf("%s %s %v%s%s", verb, s.schema.Name, subject, contextWords(s.schema, context), words)
	s.exchanges = append(s.exchanges, exchange{request: request, want: want})
	return &s.exchanges[len(s.exchanges)-1]
}

func (s *script) selfTest() {
	s.exchanges = append(s.exchanges, exchange{request: "selftest " + s.schema.Name, want: "passed"})
}

func (s *script) encode(context model.Context, packet *model.Packet, value *model.StructValue) {
	reference, message := interp.Codec{Schema: s.schema, Context: context}, interp.Message{Packet: packet, Value: value}
	if s.checkValue != nil {
		s.checkValue(context, message)
	}
	words := valueWords{nullRecords: true}
	words.record(packet.Record, value)
	b, err := reference.Encode(message)
	want := fmt.Sprintf("%X", b)
	if err != nil {
		want = errorAnswer(err)
	}
	e := s.add("encode", slices.Index(s.schema.Packets, packet), context, words.String(), want)
	if packet.Compressed && err == nil {
		e.also = func(got string) bool {
			theirs, _ := hex.DecodeString(got)
			reference := reference.ForValue(packet, value)
			gotValue, gotErr := reference.DecodeAs(packet, theirs)
			wantValue, _ := reference.DecodeAs(packet, b)
			return gotErr == nil && model.EqualValues(gotValue, wantValue)
		}
	}
}

// follow asks for the context after a packet, which a fault must leave as it was.
func (s *script) follow(context model.Context, packet *model.Packet, value *model.StructValue) {
	words := valueWords{nullRecords: true}
	words.record(packet.Record, value)
	after, err := interp.Codec{Schema: s.schema, Context: context}.After(interp.Message{Packet: packet, Value: value})
	want := contextWords(s.schema, after)
	if err != nil {
		want = errorAnswer(err) + want
	}
	s.add("follow", slices.Index(s.schema.Packets, packet), context, words.String(), want)
}

func (s *script) decode(context model.Context, from model.Direction, b []byte) {
	m, err := interp.Codec{Schema: s.schema, Context: context}.Decode(from, b)
	s.add("decode", from, context, fmt.Sprintf(" %X", b), decodeAnswer(s.schema, m, err)).also = laterFault(err)
}

func (s *script) decodeAs(context model.Context, packet *model.Packet, b []byte) {
	reference := interp.Codec{Schema: s.schema, Context: context}
	if packet.NeedsSender {
		reference.Sender = model.FromServer // as in the driver
	}
	v, err := reference.DecodeAs(packet, b)
	want := decodeAnswer(s.schema, interp.Message{Packet: packet, Value: v}, err)
	s.add("decodeAs", slices.Index(s.schema.Packets, packet), context, fmt.Sprintf(" %X", b), want).also = laterFault(err)
}

var numberFault = regexp.MustCompile(` does not fit in |^expected 0x`)

var limitFault = regexp.MustCompile(`^[^a ]\S* (is outside|is not at|has no name|has bits with no name) |^the secret does not fit`)

// laterFault accepts what C# may say in place of a number outside its limits: that a later field of the same run is cut off, or a wrong constant.
// In a bits block, it may name the cut in place of any wrong number.
func laterFault(err error) func(got string) bool {
	var first *interp.Error
	if !errors.As(err, &first) {
		return nil
	}
	return func(got string) bool {
		parts := strings.Split(got, "|")
		offset, _ := strconv.Atoi(parts[len(parts)-1])
		excused := limitFault.MatchString(first.Detail) && parts[0] != "error TrailingBytes" || numberFault.MatchString(first.Detail) && parts[0] == "error Truncated"
		return len(parts) == 4 && excused && parts[1] == ascii(first.Packet) && parts[2] != ascii(first.Path) && offset >= first.Offset
	}
}

// size asks for the size of the packet that starts some bytes.
func (s *script) size(context model.Context, from model.Direction, b []byte) {
	size, err := interp.Codec{Schema: s.schema, Context: context}.NextSize(from, b)
	e := s.add("size", from, context, fmt.Sprintf(" %X", b), fmt.Sprint(size))
	e.framing = true
	var refusal *interp.Error
	switch {
	case !errors.As(err, &refusal):
	case refusal.Kind == interp.Truncated:
		e.want = "more"
	default:
		// A skim does not look at text or at items of fixed size, so it may leave the fault for decoding to find.
		kind, _, _ := strings.Cut(errorAnswer(err), "|")
		isSkimmed := refusal.Packet != "" && slices.ContainsFunc(s.schema.Packet(refusal.Packet).Headers, func(h *model.Header) bool { return h.Length == nil })
		e.want = kind
		e.also = func(got string) bool {
			return strings.HasPrefix(got, kind) || isSkimmed && !strings.HasPrefix(got, "crash")
		}
	}
}

// stream feeds a reader two copies of a packet, a byte at a time. It leaves out the second if that is no packet after the first.
func (s *script) stream(context model.Context, from model.Direction, b []byte) {
	reference := interp.Codec{Schema: s.schema, Context: context}
	var answers []string
	for range 2 {
		size, sizeErr := reference.NextSize(from, b)
		m, err := reference.Decode(from, b)
		if s.schema.Datagram || sizeErr != nil || err != nil || size != len(b) {
			break
		}
		if reference.Context, err = reference.After(m); err != nil {
			break
		}
		answers = append(answers, decodeAnswer(s.schema, m, nil))
	}
	if len(answers) > 0 {
		s.add("stream", from, context, fmt.Sprintf(" %X", slices.Repeat(b, len(answers))), strings.Join(answers, "; ")).framing = true
	}
}

// receive passes bytes through the shard's handler table. Every event has a subscriber.
func (s *script) receive(context model.Context, b []byte) *exchange {
	m, err := interp.Codec{Schema: s.schema, Context: context}.Decode(model.FromClient, b)
	return s.add("receive", "client", context, fmt.Sprintf(" %X", b), decodeAnswer(s.schema, m, err))
}

// exercise tries a valid case as it is, spoiled, and damaged.
func (s *script) exercise(r *rand.Rand, packet *model.Packet, c sample.Case) {
	s.encode(c.Context, packet, c.Value)
	s.encode(c.Context, packet, sample.Spoil(r, packet, c.Value))
	if len(packet.Sets) > 0 {
		s.follow(c.Context, packet, c.Value)
	}
	inputs := [][]byte{c.Bytes, sample.Damage(r, c.Bytes)}
	if r.IntN(4) == 0 { // each gives several, and C# is slow to throw
		inputs = append(inputs, sample.Miswritten(r, s.schema, packet, c)...)
	}
	for _, b := range inputs {
		if s.checkBytes != nil {
			s.checkBytes(c.Context, packet, b)
		}
		side := []model.Direction{model.FromServer, model.FromClient}[r.IntN(2)]
		if packet.From.Has(side) {
			s.decode(c.Context, side, b)
			s.size(c.Context, side, b)
			s.stream(c.Context, side, b)
		} else {
			s.decodeAs(c.Context, packet, b)
		}
	}
}

// exerciseAll tries each packet's branches, and then at least total random values.
func (s *script) exerciseAll(total int) (random int) {
	for i, packet := range s.schema.Packets {
		r := rand.New(rand.NewPCG(1, uint64(i)))
		for _, c := range sample.Branches(s.schema, packet) {
			s.exercise(r, packet, c)
		}
		for range total/len(s.schema.Packets) + 1 {
			if c, ok := sample.Random(r, s.schema, packet); ok {
				s.exercise(r, packet, c)
				random++
			}
		}
	}
	return random
}

// answerable leaves out the exchanges that a target has no code for.
func (s testShard) answerable(exchanges []exchange) []exchange {
	return slices.DeleteFunc(slices.Clone(exchanges), func(e exchange) bool { return e.framing && s.target != codec.Plain })
}

// runExchanges sends all the requests to one run of the driver, and reports the first few wrong answers.
func runExchanges(t *testing.T, driver cstest.Assembly, exchanges []exchange) {
	t.Helper()
	var input strings.Builder
	for _, e := range exchanges {
		input.WriteString(e.request + "\n")
	}
	answers := strings.Split(strings.TrimSuffix(driver.Run(t, []byte(input.String())), "\n"), "\n")
	require.Equal(t, len(exchanges), len(answers), "%.1000s", answers[0])
	const reported = 10
	wrong := 0
	for i, e := range exchanges {
		if got := answers[i]; got != e.want && (e.also == nil || !e.also(got)) {
			wrong++
			if wrong <= reported {
				t.Errorf("%.600s\nC#: %.1500s\nGo: %.600s", e.request, got, e.want)
			}
		}
	}
	require.Zero(t, wrong, "wrong answers, of %d", len(exchanges))
}
