package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pktgen/pktgen/bench/bits/arena"
	"github.com/pktgen/pktgen/bench/internal/measure"
)

// link does the whole job with generated code: from two worlds to bytes, and from bytes and the first world to the second.
type link struct{ delta arena.Delta }

func (l *link) send(t *tick, b []byte) ([]byte, error) {
	changes := resize(l.delta.Players, len(t.to))
	for i := range changes {
		changes[i].Diff(&t.from[i], &t.to[i])
	}
	l.delta = arena.Delta{Baseline: t.baseline, Players: changes}
	return l.delta.AppendBinary(b)
}

// receive sets t.to and t.baseline. It keeps t.from, since later packets may have the same baseline.
func (l *link) receive(t *tick, b []byte) error {
	if err := l.delta.UnmarshalBinary(b); err != nil {
		return err
	}
	changes := l.delta.Players
	if len(changes) != len(t.from) {
		return errRefused
	}
	t.baseline, t.to = l.delta.Baseline, append(t.to[:0], t.from...)
	to := t.to
	for i := range changes {
		if err := changes[i].Apply(&to[i]); err != nil {
			return err
		}
	}
	return nil
}

func (l *link) sides() sides[tick] {
	return sides[tick]{codec[tick]{l.send, l.receive}, codec[tick]{sendChanges, receiveChanges}}
}

func raceWholeJob(s *measure.Suite, ticks []tick) error {
	l := new(link)
	var packets [][]byte
	for _, t := range ticks {
		data, encodeErr := l.sides().encode(&t)
		_, decodeErr := l.sides().decode(&tick{from: t.from}, &tick{from: t.from}, data)
		if err := errors.Join(encodeErr, decodeErr); err != nil {
			return fmt.Errorf("the whole job: %w", err)
		}
		packets = append(packets, data)
	}
	out, into := make([]byte, 0, bufferSize), &tick{to: slices.Clone(ticks[0].to)}
	race(s, "Diff and encode, 64 players", oneLayout, 0, func(n int) {
		for i := range uint(n) {
			_, err := l.send(&ticks[i%tickCount], out)
			note(err)
		}
	}, func(n int) {
		for i := range uint(n) {
			_, err := sendChanges(&ticks[i%tickCount], out)
			note(err)
		}
	})
	race(s, "decode and Apply, 64 players", oneLayout, 0, func(n int) {
		for i := range uint(n) {
			into.from = ticks[i%tickCount].from
			note(l.receive(into, packets[i%tickCount]))
		}
	}, func(n int) {
		for i := range uint(n) {
			into.from = ticks[i%tickCount].from
			note(receiveChanges(into, packets[i%tickCount]))
		}
	})
	return nil
}
