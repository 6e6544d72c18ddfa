package messagepack

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pktgen/pktgen/gen/csharp/internal/cs"
	"github.com/pktgen/pktgen/internal/model"
)

// The sizes of .NET's objects on a 64-bit machine.
const (
	referenceBytes  = 8
	objectBytes     = 16 // before its fields
	arrayBytes      = 24 // before its items
	listBytes       = 32
	dictionaryBytes = 80
	entryBytes      = 12 // what a dictionary keeps beside each key and value
)

// shapeTable is the rows of the serializer's Shapes, from which its scanner learns what a packet will allocate.
type shapeTable struct {
	rows    []string
	records map[*model.Record]int
	others  map[string]int // by their rows
	trees   map[*model.Cycle]int
}

func newShapeTable() *shapeTable {
	return &shapeTable{records: map[*model.Record]int{}, others: map[string]int{}, trees: map[*model.Cycle]int{}}
}

func (table *shapeTable) treeNumber(c *model.Cycle) int {
	if table.trees[c] == 0 {
		table.trees[c] = len(table.trees) + 1
	}
	return table.trees[c]
}

// indexOf returns the row of a type, or -1 if its values hold no others.
func (table *shapeTable) indexOf(t model.Type) int {
	switch t := t.(type) {
	case *model.Nullable:
		return table.indexOf(t.Elem)
	case *model.Struct:
		return table.record(t.Record)
	case *model.List:
		return table.add("Kind = Kind.Array, Repeats = true, Bytes = %d, BytesPerItem = %d, Inner = %s",
			listBytes+arrayBytes, inlineBytes(t.Item), intArray([]int{table.indexOf(t.Item)}))
	case *model.Map:
		return table.add("Kind = Kind.Map, Repeats = true, Bytes = %d, BytesPerItem = %d, Inner = %s",
			dictionaryBytes+2*arrayBytes, entryBytes+inlineBytes(t.Key)+inlineBytes(t.Value), intArray([]int{table.indexOf(t.Value)}))
	case *model.Union:
		var keys, cases []int
		box := 0 // which a struct needs to be an interface
		for _, c := range t.Cases {
			keys, cases = append(keys, int(c.Key)), append(cases, table.indexOf(c.Struct))
			if c.Struct.Record.ValueType {
				box = max(box, objectBytes+inlineBytes(c.Struct))
			}
		}
		return table.add("Kind = Kind.Array, Bytes = %d, CaseKeys = %s, Inner = %s", box, intArray(keys), intArray(cases))
	case *model.Bytes: // when they come as an array
		return table.add("Kind = Kind.Array, Bytes = %d, BytesPerItem = 1", arrayBytes)
	case *model.Any:
		return table.add("IsAny = true")
	case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Timestamp, *model.GUID:
		return -1
	case *model.Nested:
	}
	panic(model.Unhandled{Case: t})
}

func (table *shapeTable) add(format string, args ...any) int {
	fields := fmt.Sprintf(format, args...)
	if _, known := table.others[fields]; !known {
		table.others[fields] = len(table.rows)
		table.rows = append(table.rows, fmt.Sprintf("new() { %s }, // %d", fields, len(table.rows)))
	}
	return table.others[fields]
}

func (table *shapeTable) record(r *model.Record) int {
	index, known := table.records[r]
	if known {
		return index
	}
	index = len(table.rows) // taken now, since the record may hold itself
	table.records[r], table.rows = index, append(table.rows, "")
	var inner []int
	var names []string
	for _, m := range r.Members {
		names = append(names, cs.String(m.KeyName))
		if shape := table.indexOf(m.Type); shape >= 0 {
			inner = append(inner, slices.Repeat([]int{-1}, max(0, m.Key+1-len(inner)))...)
			inner[m.Key] = shape
		}
	}
	fields := fmt.Sprint("Kind = Kind.Array, Bytes = ", newObjectBytes(r))
	if r.NamedKeys {
		fields = fmt.Sprintf("Kind = Kind.Map, Bytes = %d, Names = Utf8(%s)", newObjectBytes(r), strings.Join(names, ", "))
	}
	if len(inner) > 0 {
		fields += ", Inner = " + intArray(inner)
	}
	if r.Cycle != nil {
		fields += fmt.Sprintf(", Tree = %d, MaxDepth = %d", table.treeNumber(r.Cycle), r.Cycle.MaxDepth)
	}
	table.rows[index] = fmt.Sprintf("new() { %s }, // %d: %s", fields, index, r.Name)
	return index
}

func intArray(numbers []int) string {
	var items []string
	for _, n := range numbers {
		items = append(items, strconv.Itoa(n))
	}
	return "new int[] { " + strings.Join(items, ", ") + " }"
}

// inlineBytes returns the size of a variable of t, without padding.
func inlineBytes(t model.Type) (bytes int) {
	switch t := t.(type) {
	case *model.Int:
		return t.Member.Bits / 8
	case *model.Bool:
		return 1
	case *model.Float:
		return t.Bits / 8
	case *model.Timestamp:
		return 8
	case *model.GUID:
		return 16
	case *model.Text, *model.Bytes, *model.List, *model.Map, *model.Union, *model.Any:
		return referenceBytes
	case *model.Nullable:
		if isReference(t.Elem) {
			return referenceBytes
		}
		bytes = inlineBytes(t.Elem)
		return bytes + min(bytes, referenceBytes) // its flag is padded
	case *model.Struct:
		if !t.Record.ValueType {
			return referenceBytes
		}
		return max(1, fieldBytes(t.Record))
	case *model.Nested:
	}
	panic(model.Unhandled{Case: t})
}

func fieldBytes(r *model.Record) (bytes int) {
	for _, m := range r.Members {
		bytes = min(bytes+inlineBytes(m.Type), model.Unbounded)
	}
	return bytes
}

// newObjectBytes returns what making a record allocates: a class, and the objects of its initializers.
func newObjectBytes(r *model.Record) int {
	if r.ValueType {
		return initializerBytes(r) // which Mend makes
	}
	return min(objectBytes+max(referenceBytes, fieldBytes(r))+initializerBytes(r), model.Unbounded)
}

func initializerBytes(r *model.Record) (bytes int) {
	for _, m := range r.Members {
		if startsAs(m.Type, m.DefaultValue()) {
			continue
		}
		switch t := model.NotNull(m.Type).(type) {
		case *model.List:
			bytes += listBytes
		case *model.Map:
			bytes += dictionaryBytes
		case *model.Struct:
			if t.Record.ValueType {
				bytes += initializerBytes(t.Record)
			} else {
				bytes += newObjectBytes(t.Record)
			}
		case *model.Int, *model.Bool, *model.Float, *model.Text, *model.Bytes, *model.Nested, *model.Nullable, *model.Union, *model.Timestamp, *model.GUID, *model.Any:
		}
		bytes = min(bytes, model.Unbounded)
	}
	return bytes
}
