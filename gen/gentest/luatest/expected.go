package luatest

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/pktgen/pktgen/internal/interp"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

// Expected is what the interpreter finds in some bytes.
type Expected struct {
	Protocol string
	Packets  []string // the good ones, and the bad ones that have a name
	faults   []string // the place and the kind of each
	Values   Fields
	types    map[string]model.Type
	shared   map[string]string        // for a member's filter, the one that it has in a packet with too many
	open     map[*model.Record]string // the filter of each struct that the walk is inside
}

func NewExpected(protocol string) *Expected {
	return &Expected{Protocol: protocol, Values: Fields{}, types: map[string]model.Type{}, shared: map[string]string{}, open: map[*model.Record]string{}}
}

// Read takes bytes that hold any number of packets, and returns the context that they leave.
func (e *Expected) Read(codec interp.Codec, from model.Direction, b []byte) model.Context {
	for len(b) > 0 {
		size, err := codec.NextSize(from, b)
		var fault *interp.Error
		if errors.As(err, &fault) {
			size = fault.Size // of a packet whose length is only past its limits
		}
		if size == 0 || size > len(b) || codec.Schema.Datagram {
			size = len(b)
		}
		m, err := codec.Decode(from, b[:size])
		if codec.Schema.Bare {
			m.Packet = codec.Schema.Packets[slices.IndexFunc(codec.Schema.Packets, func(p *model.Packet) bool { return p.From.Has(from) })]
			m.Value, err = codec.DecodeAs(m.Packet, b[:size])
		}
		if err == nil {
			codec.Context, err = codec.After(m)
		}
		if errors.As(err, &fault) {
			e.faults = append(e.faults, strings.TrimPrefix(strings.Trim(fault.Packet+"."+fault.Path, ".")+": "+fault.Kind.String(), ": "))
			if fault.Packet != "" {
				e.Packets = append(e.Packets, fault.Packet)
			}
		} else {
			e.Add(m)
		}
		b = b[size:]
	}
	return codec.Context
}

// Add takes a packet that was decoded.
func (e *Expected) Add(m interp.Message) {
	e.Packets = append(e.Packets, m.Packet.Name)
	e.record(e.Protocol+"."+names.Wireshark(m.Packet.Name), m.Packet.Record, m.Value)
}

func (e *Expected) record(filter string, r *model.Record, v *model.StructValue) {
	if e.open[r] == "" {
		e.open[r] = filter
		defer delete(e.open, r)
	}
	for i, m := range r.Members {
		name := "." + names.Wireshark(m.Name)
		if shared := e.Protocol + "." + names.Wireshark(r.Name); shared != e.open[r] {
			e.shared[e.open[r]+name] = shared + name
		}
		e.value(e.open[r]+name, m.Type, v.Members[i])
	}
}

func (e *Expected) value(filter string, t model.Type, v model.Value) {
	if nullable, ok := t.(*model.Nullable); ok {
		t = nullable.Elem
	}
	var text string
	switch v := v.(type) {
	case nil, model.NullValue:
		return
	case *model.StructValue:
		e.record(filter, model.RecordOf(t), v)
		return
	case model.UnionValue:
		e.record(filter+"."+names.Wireshark(v.Case.Struct.Record.Name), v.Case.Struct.Record, v.Value)
		return
	case model.ListValue:
		for _, item := range v {
			e.value(filter, t.(*model.List).Item, item)
		}
		return
	case model.MapValue:
		for _, entry := range v {
			e.value(filter+".key", t.(*model.Map).Key, entry.Key)
			e.value(filter+".value", t.(*model.Map).Value, entry.Value)
		}
		return
	case model.Num, model.BoolValue:
		text = model.NumOf(v).String()
	case model.FloatValue:
		text = canonical(t, fmt.Sprint(t.(*model.Float).Float64(v)))
	case model.TextValue:
		text = strings.ReplaceAll(string(v), "\x00", "␀")
	case model.BytesValue:
		if _, isAny := t.(*model.Any); isAny && len(v) == 0 {
			return
		}
		text = fmt.Sprintf("%x", []byte(v))
	case model.TimeValue:
		text = fmt.Sprintf("%d.%09d", v.Seconds, v.Nanos)
	case model.GUIDValue:
		text = strings.Trim(string(interp.AppendValue(nil, t, v)), `"`)
	}
	e.Values[filter], e.types[filter] = append(e.Values[filter], text), t
}

// canonical undoes the ways in which Wireshark may print a value.
func canonical(t model.Type, shown string) string {
	switch t := t.(type) {
	case *model.Int, *model.Bool:
		if n, ok := new(big.Int).SetString(strings.NewReplacer("True", "1", "False", "0").Replace(shown), 0); ok {
			return n.String()
		}
	case *model.Float:
		f, err := strconv.ParseFloat(shown, t.Bits)
		if err != nil && !math.IsInf(f, 0) {
			f = math.NaN() // "-nan"
		}
		return fmt.Sprint(f)
	case *model.Bytes, *model.Any:
		return strings.ReplaceAll(shown, ":", "")
	case *model.Timestamp:
		day, rest, _ := strings.Cut(shown, ", ")
		year, clock, _ := strings.Cut(rest, " ")
		at, err := time.Parse("Jan _2 2006 15:04:05 MST", fmt.Sprintf("%s %04s %s", day, year, clock))
		if err != nil { // since Wireshark 4.6
			year, rest, _ = strings.Cut(shown, "-")
			at, err = time.Parse(time.RFC3339, fmt.Sprintf("%04s-%s", year, rest))
		}
		if err == nil {
			return fmt.Sprintf("%d.%09d", at.Unix(), at.Nanosecond())
		}
	case *model.Text, *model.GUID, *model.List, *model.Struct, *model.Nested, *model.Map, *model.Nullable, *model.Union:
	}
	return shown
}

// rounded returns a value as Wireshark showed it before 4.6, which gives all the digits of a float.
func rounded(t model.Type, value string) string {
	float, ok := t.(*model.Float)
	if !ok {
		return value
	}
	f, _ := strconv.ParseFloat(value, 64) // canonical wrote it
	return canonical(t, strconv.FormatFloat(f, 'g', map[int]int{32: 6, 64: 15}[float.Bits], 64))
}

// Check compares with what was shown, and reports whether all is well. Counts and constants are shown too, so values may be more.
func (e *Expected) Check(t *testing.T, shown Fields, what string) bool {
	t.Helper()
	var faults []string
	for _, message := range shown["_ws.expert.message"] {
		for _, kind := range []interp.Kind{interp.Truncated, interp.UnknownOpcode, interp.BadValue, interp.TrailingBytes} {
			if place, _, found := strings.Cut(message, kind.String()+": "); found {
				faults = append(faults, place+kind.String())
				break
			}
		}
	}
	for i, fault := range faults[:min(len(faults), len(e.faults))] {
		if start, end, shortened := strings.Cut(fault, " ... "); shortened && strings.HasPrefix(e.faults[i], start) && strings.HasSuffix(e.faults[i], end) {
			faults[i] = e.faults[i]
		}
	}
	ok := assert.Equal(t, e.faults, faults, "%s\n%q", what, shown["_ws.expert.message"]) && assert.Equal(t, e.Packets, shown[e.Protocol+".packet"], what)
	for filter, values := range e.Values {
		left := map[string]int{}
		for _, text := range slices.Concat(shown[filter], shown[e.shared[filter]]) {
			left[canonical(e.types[filter], text)]++
		}
		for _, value := range values {
			if left[value] == 0 {
				value = rounded(e.types[filter], value)
			}
			left[value]--
			if ok && left[value] < 0 {
				ok = assert.Failf(t, "a value is not shown", "%s lacks %.200q, and has %.200q\n%s", filter, value, shown[filter], what)
			}
		}
	}
	return ok
}
