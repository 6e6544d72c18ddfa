package binary

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/pktgen/pktgen/gen/golang/internal/spell"
	"github.com/pktgen/pktgen/gen/lower"
	"github.com/pktgen/pktgen/internal/model"
)

// extend grows b, and makes w the new bytes.
func (f *function) extend(size jen.Code) {
	f.emit(jen.List(spell.Buffer(), f.room.use()).Op("=").Add(spell.Apply("extend", spell.Buffer(), size)))
}

func (f *function) writeRun(run *lower.Run) {
	size := run.Bytes()
	if f.window != nil {
		f.store(run.Cells, f.window.use())
	} else if appended := f.appended(run.Cells[0]); len(run.Cells) == 1 && appended != nil {
		f.setBuffer(appended)
	} else {
		f.extend(jen.Lit(size))
		f.store(run.Cells, f.room.use())
	}
	for _, cell := range run.Cells {
		if cell.Slot != nil {
			f.emit(f.declare(cell.Slot).Op(":=").Len(spell.Buffer()).Op("-").Lit(size))
		}
		size -= cell.Size
	}
}

func isWord(cell lower.Cell) bool {
	return cell.Value != nil && cell.Value.Type().Kind == lower.IsInteger
}

// appended returns b with a cell after it, or nil if there is no short way to say that.
func (f *function) appended(cell lower.Cell) jen.Code {
	const longestList = 16
	switch {
	case cell.Value == nil && cell.Constant == nil, isWord(cell) && isOdd(cell.Word):
		return nil
	case isWord(cell) && cell.Size == 1:
		return jen.Append(spell.Buffer(), f.expr(cell.Value))
	case isWord(cell):
		return byteOrder(cell.Word.Endian).Dot(fmt.Sprint("AppendUint", 8*cell.Size)).Call(spell.Buffer(), f.expr(cell.Value))
	case cell.Value != nil:
		return jen.Append(spell.Buffer(), f.expr(cell.Value).Op("..."))
	case cell.Size > longestList:
		return jen.Append(spell.Buffer(), spell.ByteString(cell.Constant).Op("..."))
	}
	return jen.AppendFunc(func(args *jen.Group) {
		args.Add(spell.Buffer())
		for _, c := range cell.Constant {
			args.Add(spell.Hex(uint64(c)))
		}
	})
}

// store writes cells into a slice that has room for them.
func (f *function) store(cells []lower.Cell, slice jen.Code) {
	var copies byteCopies
	to := spot{slice: slice}
	for _, cell := range cells {
		isCopy := f.window != nil && isWord(cell) && cell.Size == 1
		if !isCopy {
			copies.flush(f)
		}
		switch {
		case isCopy:
			copies.add(f, to.byte(), f.expr(cell.Value))
		case isWord(cell):
			f.emit(to.store(cell.Word, f.expr(cell.Value)))
		case cell.Value != nil:
			f.emit(jen.Copy(to.bytes(cell.Size), f.expr(cell.Value)))
		case cell.Constant == nil:
			f.emit(jen.Clear(to.bytes(cell.Size)))
		case cell.Size == 1:
			f.emit(to.store(model.Byte, spell.Hex(uint64(cell.Constant[0]))))
		default:
			f.emit(jen.Copy(to.from(), spell.ByteString(cell.Constant)))
		}
		to.offset += cell.Size
	}
	copies.flush(f)
}

// hold gives a list a local. In a loop, the compiler would load a member again after each store.
func (f *function) hold(op *lower.Hold) {
	value := f.expr(op.Value)
	if _, isList := op.Var.Of.Model.(*model.List); isList {
		f.emit(f.declare(op.Var).Op(":=").Add(value))
	} else {
		f.bind(op.Var, value)
	}
}

func (f *function) putText(op *lower.PutText) {
	start := &lower.Var{Field: op.Field(), Role: "start", Of: lower.Position}
	if op.Size > 0 {
		f.let(&lower.Let{Var: start, Value: lower.Here{}})
	}
	nul := jen.Id("noNul")
	if op.MayHoldNul {
		nul = jen.Id("anyNul")
	}
	f.try(f.textCall("append", op.Charset, spell.Buffer(), f.expr(op.Value), nul), inField(op.Path), op.Site)
	if op.Size > 0 {
		f.try(spell.Apply("padText", spell.Buffer(), f.expr(start), jen.Lit(op.Room), jen.Lit(op.Size)), inField(op.Path), op.Site)
	}
}

func (f *function) putBits(op *lower.PutBits) {
	state := jen.List(spell.Buffer(), f.expr(op.Word), f.expr(op.Filled))
	f.emit(jen.Add(state).Op("=").Add(spell.Apply(bitsHelper("put", "", op.Order), state, f.expr(op.Value), jen.Lit(op.Width))))
}

func (f *function) storeVarint(op *lower.StoreVarint) {
	if op.HasRoom {
		f.emit(jen.Qual("encoding/binary", "PutUvarint").Call(f.spot(op.At).from(), f.expr(op.Value)))
	} else {
		f.setBuffer(spell.Apply("patchVarint", spell.Buffer(), f.expr(op.At), f.expr(op.Value)))
	}
}
