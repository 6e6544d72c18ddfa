// Package docs runs what the README and the manual show.
//
// Each page gets an empty folder, and its fenced blocks are taken in order:
//
//   - A block with file=NAME after its language is written to that file.
//   - A yaml block that is a whole schema must pass pktgen check, or fail it if the block is marked invalid.
//   - In a console block, a line that starts with "$ " is run by sh, and the lines under it are
//     all that it prints. A line "..." stands for any lines. Unless its whole output is shown or the
//     block is marked fails, it must succeed. A block marked csharp needs Mono.
//   - An sh block is not run, but the commands and flags that it gives pktgen and uowalk must exist.
package docs
