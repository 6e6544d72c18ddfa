package cs

import (
	"fmt"
	"strings"
)

// Grouped puts an expression in parentheses if it has an operator outside any.
func Grouped(expression string) string {
	depth := 0
	for _, r := range expression {
		switch {
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case depth == 0 && (r == ' ' || r == '-'):
			return "(" + expression + ")"
		}
	}
	return expression
}

func Cast(typeName, expression string) string { return "(" + typeName + ")" + Grouped(expression) }

// Convert casts an expression unless it already has the type.
func Convert(to, from, expression string) string {
	if to == from {
		return expression
	}
	return Cast(to, expression)
}

func Plus(expression string, n int64) string {
	switch {
	case n > 0:
		return fmt.Sprintf("%s + %d", expression, n)
	case n < 0:
		return fmt.Sprintf("%s - %d", expression, -n)
	}
	return expression
}

func Initializer(typeName string, members []string) string {
	if len(members) == 0 {
		return "new " + typeName + "()"
	}
	return "new " + typeName + " { " + strings.Join(members, ", ") + " }"
}

// NewArray writes `new T[length]`, where the length goes before the brackets of an item that is an array.
func NewArray(itemType, length string) string {
	base := strings.TrimRight(itemType, "[]")
	return "new " + base + "[" + length + "]" + itemType[len(base):]
}

// Call writes a call without the arguments that are empty, which stand for optional ones.
func Call(function string, arguments ...any) string {
	var given []string
	for _, argument := range arguments {
		if text := fmt.Sprint(argument); text != "" {
			given = append(given, text)
		}
	}
	return function + "(" + strings.Join(given, ", ") + ")"
}
