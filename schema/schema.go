// Package schema holds the built-in schemas, and the JSON Schema that editors use for them.
package schema

import "embed"

// Files has NAME.yaml for each built-in protocol, and pktgen.schema.json.
//
//go:embed *.yaml pktgen.schema.json
var Files embed.FS
