package model

// Leniency says that a decoder reads an item as sloppy peers write it. It changes nothing for an encoder.
//
// It holds for all that lies inside the item, or inside a lenient packet's body, including the structs there,
// which other fields may read strictly. A nested packet goes by its own, and a header or trailer is always strict.
// "The end" is that of the innermost sized block, zlib block or packet. These things are then no error:
//
//   - Text whose count, fixed width or terminator lies past the end stops at the end. All of its extent is
//     consumed, and its value is what comes before the first NUL.
//   - Ill-formed text has U+FFFD for each ASCII byte above 0x7F, each lone surrogate, a last half of
//     a UTF-16 code unit, and each broken UTF-8 sequence as MessagePack strings do.
//   - What starts exactly at the end: a number, bool or split word has the value zero, whatever its offset;
//     a count or a block's size is zero; a constant, padding or a terminator counts as there.
//
// Nothing else is forgiven. A number that is cut in the middle, bytes that are short of their count, a zlib
// block, and an item of a counted or fixed list that would start at the end are truncated as ever. So a list's
// count is checked as if its last item took one byte. A wrong constant is a bad value.
//
// A Size is that of a strict reading, so a lenient decoder may take less than its Min. Where only decoding
// can find a packet's size in a stream, more input may come, so there the end of the input forgives nothing.
type Leniency bool
