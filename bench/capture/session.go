package main

import (
	"compress/gzip"
	"encoding/binary"
	"io"
	"os"
	"path/filepath"
)

// The layout of the captures in testdata: little-endian pcap of IPv4 on Ethernet.
const (
	fileHeaderSize   = 24
	recordHeaderSize = 16
	addressesAt      = recordHeaderSize + 14 + 12
)

// session is a recorded capture.
type session struct{ header, records []byte }

func readSession(name string) (session, error) {
	file, err := os.Open(filepath.Join(root, "testdata", "captures", name+".pcap.gz"))
	if err != nil {
		return session{}, err
	}
	defer file.Close()
	inflated, err := gzip.NewReader(file)
	if err != nil {
		return session{}, err
	}
	data, err := io.ReadAll(inflated)
	if err != nil {
		return session{}, err
	}
	return session{data[:fileHeaderSize], data[fileHeaderSize:]}, nil
}

// repeat writes a capture of at least size bytes, in which each copy of the session is on a host of its own.
func (s session) repeat(w io.Writer, size int) (copies int, err error) {
	_, err = w.Write(s.header)
	for ; copies*len(s.records) < size && err == nil; copies++ {
		for record := s.records; len(record) > 0; record = record[recordHeaderSize+binary.LittleEndian.Uint32(record[8:]):] {
			host := uint32(10<<24 + 1 + copies)
			binary.BigEndian.PutUint32(record[addressesAt:], host)
			binary.BigEndian.PutUint32(record[addressesAt+4:], host)
		}
		_, err = w.Write(s.records)
	}
	return copies, err
}
