package target

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pktgen/pktgen/gen"
	"github.com/pktgen/pktgen/internal/diag"
)

// ExtraNames lists the words of the option `with`.
var ExtraNames = []string{"stream", "values", "json"}

// addExtra applies one word of the option `with`.
func addExtra(options *gen.Options, word string) error {
	switch word {
	case "stream":
		options.With.Stream = true
	case "values":
		options.With.Values = true
	case "json":
		options.With.JSON = true
	default:
		return fmt.Errorf("%q is not stream, values or json%s", word, diag.Hint(word, ExtraNames))
	}
	return nil
}

// addPort applies one number of the option `port`.
func addPort(options *gen.Options, word string) error {
	port, err := strconv.ParseUint(word, 10, 16)
	if err != nil || port == 0 {
		return fmt.Errorf("%q is not a port, which is a number from 1 to 65535", word)
	}
	if !slices.Contains(options.Ports, uint16(port)) {
		options.Ports = append(options.Ports, uint16(port))
	}
	return nil
}

// addPacket applies one name of the option `packets`. The back end knows whether the schema has it.
func addPacket(options *gen.Options, word string) error {
	options.Packets = append(options.Packets, word)
	return nil
}

// List is an option that takes several words.
type List struct {
	Option      Option
	Word, Words string // what one is called, and what several are
	Add         func(options *gen.Options, word string) error
}

// Lists has each such option.
var Lists = []List{
	{Packets, "packet", "packet names", addPacket},
	{With, "addition", "of stream, values and json", addExtra},
	{Port, "port", "port numbers", addPort},
}
