package scores

//go:generate go tool pktgen generate ../scores.yaml --target go --with stream --out .
