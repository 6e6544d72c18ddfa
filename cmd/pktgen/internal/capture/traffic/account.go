package traffic

import (
	"errors"
	"fmt"

	"github.com/pktgen/pktgen/internal/model"
)

// This file keeps the rule of decode: every byte of a connection, an entry or a paste is shown in a packet,
// or reported with its place and cause. A bad packet, a loss, and input with no packet make the run fail.
//
// So bytes leave the decoder by two ways alone, show and report, and leave a stream only by take and pass.

// Weight is how much a report matters.
type Weight uint8

// The weights.
const (
	Asked  Weight = iota // an option leaves the bytes out, so the user need not be told
	Remark               // nothing is lost
	Loss                 // packets may be lost or misread
)

// Report is bytes that are in no packet, or a guess.
type Report struct {
	Weight Weight
	Origin
	From model.Direction // zero if it is not known
	Size int64           // bytes of the input. In a compressed stream, they are counted before or after decompression
	Rest bool            // it also stands for all that this side sends later, which is not read
	Err  error           // the cause and the place, in words
}

// ErrFailed is the result of a run that has shown a bad packet or reported a loss.
var ErrFailed = errors.New("not all of the input was decoded")

// account is what a run has come to so far.
type account struct {
	packets int
	anyGood bool
	failed  bool
	asked   int64 // bytes
	guessed map[string]bool
}

// wants reports whether the user is to hear of a side. Other input than a capture is filtered before it is decoded, unless it may set the context.
func (d *Decoder) wants(o Origin, from model.Direction) bool {
	return o.Connection == "" && !d.filtered || d.From == 0 || from == 0 || d.From == from
}

// show emits a packet. The bytes of one whose size is unknown are yet to be reported.
func (d *Decoder) show(p *Packet) {
	if d.wants(p.Origin, p.From) {
		d.account.packets++
		p.Number, d.account.failed = d.account.packets, d.account.failed || p.Err != nil
		d.account.anyGood = d.account.anyGood || p.Err == nil
		d.Emit(p)
	} else if !p.Unsized {
		d.report(Report{Origin: p.Origin, From: p.From, Size: int64(len(p.Bytes))}, "--from leaves it out")
	}
}

// report words the cause, unless r has it already.
func (d *Decoder) report(r Report, format string, args ...any) {
	if r.Err == nil {
		r.Err = fmt.Errorf("%s: %s", r.place(d.Name), fmt.Sprintf(format, args...))
	}
	if !d.wants(r.Origin, r.From) {
		r.Weight = Asked
	}
	if r.Weight == Asked {
		d.account.asked += r.Size
	}
	d.account.failed = d.account.failed || r.Weight == Loss
	d.Report(r)
}

// tell is report for bytes that have just arrived.
func (l *link) tell(w Weight, from model.Direction, size int, format string, args ...any) {
	l.report(Report{Weight: w, Origin: l.origin, From: from, Size: int64(size)}, format, args...)
}

// guess says what was taken to be true, the first time that it is.
func (d *Decoder) guess(at Origin, what string) {
	if !d.account.guessed[what] {
		d.account.guessed[what] = true
		d.report(Report{Weight: Remark, Origin: at}, "a guess: %s", what)
	}
}

// verdict ends a run.
func (d *Decoder) verdict() error {
	switch a := d.account; {
	case a.failed:
		return ErrFailed
	case a.packets > 0:
		return nil
	case a.asked > 0:
		return fmt.Errorf("%s: no packets, beside the %s that --from or --skip leaves out", d.Name, count(a.asked, "byte"))
	}
	return fmt.Errorf("%s: no packets", d.Name)
}

// cause is why a stream passes over bytes.
type cause uint8

const (
	skipped cause = iota + 1
	cutByGap
	noStart
	afterBadPacket
	afterDamage
	noRoom
)

var causes = map[cause]string{
	skipped:        "as --skip asks",
	cutByGap:       "the rest of a packet that the capture lacks a part of",
	noStart:        "in which no packet was found",
	afterBadPacket: "because nothing shows where the next packet starts",
	afterDamage:    "because the text is damaged",
	noRoom:         fmt.Sprintf("because unfinished packets fill the limit of %d MiB", maxHeld>>20),
}

// passed is the bytes that a stream has passed over since its last packet, and has yet to report.
type passed struct {
	Report
	cause  cause
	offset int64
	gaps   int // among them, beyond the one that was reported
}

// take shows the first pending bytes of a stream as a packet. An error stands unless decoding finds a better one.
func (l *link) take(s *stream, size int, err error) {
	l.reportPassed(s)
	p := l.packetAt(s, s.pending()[:size])
	p.Err = err
	l.decode(p)
	s.advance(size)
	s.found = true
}

// pass takes the first pending bytes out of a stream. They are reported with those that follow for the same cause.
func (l *link) pass(s *stream, size int, why cause) {
	if size == 0 {
		return
	}
	if s.passed.cause != why {
		l.reportPassed(s)
		s.passed = passed{Report: Report{Weight: Loss, Origin: l.packetAt(s, nil).Origin, From: s.from}, cause: why, offset: s.offset}
	}
	s.passed.Size += int64(size)
	s.advance(size)
}

// passAs is pass for bytes that have a report of their own.
func (l *link) passAs(s *stream, r Report, format string, args ...any) {
	l.reportPassed(s)
	r.Origin, r.From = l.packetAt(s, nil).Origin, s.from
	l.report(r, format, args...)
	s.advance(int(r.Size))
}

func (l *link) reportPassed(s *stream) {
	if s.passed.cause == 0 {
		return
	}
	p := s.passed
	s.passed = passed{}
	what := count(p.Size, "byte")
	switch {
	case p.Rest:
		what = "the rest"
	case p.gaps > 0:
		what += " and " + count(p.gaps, "more gap") + " among them"
	}
	if p.cause == skipped {
		p.Weight = Asked
	}
	l.report(p.Report, "passed over %s of %s from byte %d on, %s", what, streamName(s.from), p.offset, causes[p.cause])
}

func streamName(from model.Direction) string {
	if from == model.FromBoth {
		return "the stream"
	}
	return fmt.Sprintf("the %s's stream", from)
}
