// Compiles each description into ../NAME_gen.go, and writes the file that hands the readers to the benchmark.
const fs = require("fs");
const yaml = require("js-yaml");
const compiler = require("kaitai-struct-compiler");

const works = { "Earthquake": "earthquake", "AddDisplayTimer": "timer", "1,000 auras": "auras" };
const preamble = "//go:build peers\n\npackage main\n\n"; // the compiler leaves out the package line

async function main() {
  let readers = "";
  for (const [work, name] of Object.entries(works)) {
    const files = await compiler.compile("go", yaml.load(fs.readFileSync(name + ".ksy", "utf8")), null, false);
    fs.writeFileSync(`../${name}_gen.go`, preamble + Object.values(files)[0]);
    readers += `\t\t"${work}": func(data []byte) (any, error) {
\t\t\tsource.Reset(data)
\t\t\tp := New${name[0].toUpperCase() + name.slice(1)}()
\t\t\treturn p, p.Read(stream, nil, p)
\t\t},\n`;
  }
  fs.writeFileSync("../readers_gen.go", preamble + `import (
\t"bytes"

\t"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"
)

func init() {
\tsource := bytes.NewReader(nil)
\tstream := kaitai.NewStream(source)
\tkaitaiReaders = map[string]func([]byte) (any, error){
${readers}\t}
}
`);
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
