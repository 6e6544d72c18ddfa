// Consumer passes packets between a client and a server, with code that go generate writes.
package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"slices"

	"example.com/consumer/scores"
)

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(out io.Writer) error {
	client, server := net.Pipe()
	served := make(chan error, 1)
	go func() { served <- errors.Join(serve(server), server.Close()) }()
	return errors.Join(play(client, out), client.Close(), <-served)
}

func play(conn net.Conn, out io.Writer) error {
	replies := packets(conn, scores.ServerPacketSize)
	for _, score := range []scores.Score{{Player: "Ann", Points: 120}, {Player: "Boris", Points: 300}} {
		if err := send(conn, &scores.Report{Score: score}); err != nil {
			return err
		}
		if !replies.Scan() {
			return cmp.Or(replies.Err(), io.ErrUnexpectedEOF)
		}
		var board scores.Leaderboard
		if err := board.UnmarshalBinary(replies.Bytes()); err != nil {
			return err
		}
		fmt.Fprintln(out, board.Best)
	}
	return nil
}

func serve(conn net.Conn) error {
	var board scores.Leaderboard
	requests := packets(conn, scores.ClientPacketSize)
	for requests.Scan() {
		packet, err := scores.DecodeClient(requests.Bytes())
		if err != nil {
			return err
		}
		if report, ok := packet.(*scores.Report); ok {
			board.Best = append(board.Best, report.Score)
			slices.SortFunc(board.Best, func(a, b scores.Score) int { return cmp.Compare(b.Points, a.Points) })
			if err := send(conn, &board); err != nil {
				return err
			}
		}
	}
	return requests.Err()
}

func send(w io.Writer, p scores.Packet) error {
	b, err := p.MarshalBinary()
	if err == nil {
		_, err = w.Write(b)
	}
	return err
}

// packets splits a stream into whole packets, however its reads are split.
func packets(r io.Reader, nextSize func([]byte) (int, error)) *bufio.Scanner {
	scanner := bufio.NewScanner(r)
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		size, err := nextSize(data)
		switch {
		case err == nil && size <= len(data):
			return size, data[:size], nil
		case err != nil && !errors.Is(err, io.ErrUnexpectedEOF):
			return 0, nil, err
		case atEOF && len(data) > 0:
			return 0, nil, io.ErrUnexpectedEOF
		}
		return 0, nil, nil
	})
	return scanner
}
