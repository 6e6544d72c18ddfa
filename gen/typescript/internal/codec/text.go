package codec

import (
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/gen/typescript/internal/shape"
	"github.com/pktgen/pktgen/internal/model"
	"github.com/pktgen/pktgen/internal/names"
)

func (f *function) data(op *lower.Data) {
	size, path := f.number(op.Size), shape.String(op.Path)
	text, isText := op.Of.(*model.Text)
	if !isText {
		f.spend(size, 1, op.Site)
		f.assign(op.Target, called(f.cursor+".bytes.slice", f.here(nil), arithmetic(f.here(nil), "+", size)))
		return
	}
	f.spend(size, textCost(text), op.Site)
	if trim := map[lower.Trim]string{lower.KeepAll: "", lower.FromNul: "beforeNul", lower.FinalNul: "beforeFinalNul"}[op.Trim]; trim != "" {
		size = called(trim, f.cursor, size, text.Charset.Unit())
	}
	value := f.decodedText(text.Charset, op.Mend, size, path, f.number(op.At))
	if op.NoNul {
		value = called("withoutNul", value, path, f.number(op.At))
	}
	f.assign(op.Target, value)
}

func (f *function) decodedText(charset model.Charset, mends bool, size term, path string, at term) term {
	read := func(strict, mended string, more string) term {
		if mends {
			return called(mended, f.cursor, size, more)
		}
		return called(strict, f.cursor, size, more, path, at)
	}
	switch charset {
	case model.UTF8:
		return read("utf8Text", "mendedUtf8", "")
	case model.UTF16BE:
		return read("utf16Text", "mendedUtf16", "false")
	case model.UTF16LE:
		return read("utf16Text", "mendedUtf16", "true")
	case model.ASCII:
		return read("asciiText", "pageText", only(mends, f.pageOf(charset)))
	case model.CP1251, model.CP1252: // in which every byte is a character
		return called("pageText", f.cursor, size, f.pageOf(charset))
	}
	panic(model.Unhandled{Case: charset})
}

// pageOf returns the characters of a charset's bytes from 0x80 on.
func (m *module) pageOf(charset model.Charset) string {
	high := charset.HighHalf()
	if high == nil {
		return `""`
	}
	return m.declare(charset, "pageOf"+names.Pascal(charset.String()), func(name string) string {
		return "const " + name + " =\n  " + shape.String(string(high[:])) + ";"
	})
}

func (f *function) putText(op *lower.PutText) {
	text, path := f.term(op.Value), shape.String(op.Path)
	if !op.MayHoldNul {
		text = called("withoutNul", text, path)
	}
	var start term
	if op.Size > 0 {
		start = f.constant(f.name(op.Field(), "start"), f.here(nil))
	}
	switch op.Charset {
	case model.UTF8:
		f.do("putUtf8", text, path)
	case model.UTF16BE:
		f.do("putUtf16", text, false, path)
	case model.UTF16LE:
		f.do("putUtf16", text, true, path)
	case model.ASCII, model.CP1251, model.CP1252:
		f.do("putPageText", text, f.pageOf(op.Charset), shape.String(op.Charset.String()), path)
	}
	if op.Size > 0 {
		f.do("padText", start, op.Room, op.Size, path)
	}
}
