// Consumer passes packets between a client and a server, with code that go generate writes.
package main

import (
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
	requests, replies := scores.NewClientWriter(conn), scores.NewServerReader(conn)
	for _, score := range []scores.Score{{Player: "Ann", Points: 120}, {Player: "Boris", Points: 300}} {
		if err := requests.Write(&scores.Report{Score: score}); err != nil {
			return err
		}
		reply, err := replies.Read()
		if err != nil {
			return err
		}
		if board, ok := reply.(*scores.Leaderboard); ok {
			fmt.Fprintln(out, board.Best)
		}
	}
	return nil
}

func serve(conn net.Conn) error {
	var board scores.Leaderboard
	requests, replies := scores.NewClientReader(conn), scores.NewServerWriter(conn)
	for {
		request, err := requests.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if report, ok := request.(*scores.Report); ok {
			board.Best = append(board.Best, report.Score)
			slices.SortFunc(board.Best, func(a, b scores.Score) int { return cmp.Compare(b.Points, a.Points) })
			if err := replies.Write(&board); err != nil {
				return err
			}
		}
	}
}
