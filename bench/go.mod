module github.com/pktgen/pktgen/bench

go 1.24

replace github.com/pktgen/pktgen => ../

require (
	codeberg.org/anaseto/gruid v0.28.0
	github.com/eclipse/paho.mqtt.golang v1.5.0
	github.com/kaitai-io/kaitai_struct_go_runtime v0.11.0
	github.com/pktgen/pktgen v0.0.0
	github.com/stretchr/testify v1.12.1
	github.com/tinylib/msgp v1.6.5
	golang.org/x/text v0.28.0
	gonum.org/v1/gonum v0.16.0
)

require (
	github.com/goccy/go-yaml v1.19.2 // indirect
	github.com/philhofer/fwd v1.2.0 // indirect
	github.com/pierrec/lz4/v4 v4.1.34 // indirect
	go.yaml.in/yaml/v3 v3.0.5 // indirect
	golang.org/x/crypto v0.37.0 // indirect
	golang.org/x/mod v0.26.0 // indirect
	golang.org/x/sync v0.16.0 // indirect
	golang.org/x/tools v0.35.0 // indirect
)

tool github.com/tinylib/msgp
