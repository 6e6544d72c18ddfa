package cstest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/pktgen/pktgen/gen"
)

func TestToolchainsRunAProgramAndRefuseAWarning(t *testing.T) {
	program := func(body string) Build {
		source := "class P { static void Main() {\n" + body + "\n} }"
		return Build{Files: []gen.File{{Name: "P.cs", Content: []byte(source)}}}
	}
	for name, find := range map[string]func(testing.TB) Toolchain{"mono": Mono, "dotnet": Dotnet} {
		t.Run(name, func(t *testing.T) {
			toolchain := find(t)
			echo := toolchain.Compile(t, program("System.Console.Write(System.Console.ReadLine());"))
			require.Equal(t, "hello", echo.Run(t, []byte("hello\n")))

			_, err := toolchain.TryCompile(t, program("int unused;"))
			require.ErrorContains(t, err, "int unused;")
		})
	}
}
