package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/calcc-dev/calcc/ast"
	"github.com/calcc-dev/calcc/grammar"
	"github.com/calcc-dev/calcc/internal/command/table"
	"github.com/calcc-dev/calcc/internal/command/variables"
)

// varFlags binds names from outside the program.
type varFlags struct {
	pairs   []string
	file    string
	decimal decimalFlag
	text    []string
	allRows bool

	given   []string       // after reading, the names in pairs
	columns *table.Columns // after reading, if the file is a table
	ballast []byte
}

func (v *varFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&v.pairs, "var", nil, `bind `+"`NAME=VALUE`"+`: a number, "text", a [list] or a {record}; may be repeated, and overrides files`)
	flags.StringVar(&v.file, "vars", "", "bind the names in a YAML or JSON `FILE`, or the columns of a CSV file as lists")
	flags.Var(&v.decimal, "decimal", "a table's decimal `MARK`: point or comma")
	flags.StringSliceVar(&v.text, "text", nil, "read a table's `COLUMN` as text, even where it looks like a number")
	flags.BoolVar(&v.allRows, "all-rows", false, "take every row of a table for data, even one that looks like a total or a note")
	suggest(cmd, "decimal", "point", "comma")
}

// options binds every name, for programs that are yet to come.
func (v *varFlags) options(cmd *cobra.Command) (grammar.Options, error) {
	opts, err := v.withoutTable()
	if err == nil {
		err = v.addTable(cmd, &opts, "")
	}
	return opts, err
}

// withoutTable binds all but a table's columns, which are found by the program's names.
func (v *varFlags) withoutTable() (opts grammar.Options, err error) {
	// What a file holds stays live, so collecting while it is read would only mark it again and
	// again. Ballast is never touched, and puts that off until about as much has been allocated.
	// A larger file has no memory to spare for that.
	const bytesPerByte, most, largest = 32, 256 << 20, 12 << 20
	if info, err := os.Stat(v.file); err == nil && info.Size() <= largest {
		v.ballast = make([]byte, min(bytesPerByte*info.Size(), most))
	}
	data := map[string]ast.Data{}
	if v.file != "" && !v.hasTable() {
		if data, err = variables.Read(v.file); err != nil {
			return opts, inFile(v.file, err)
		}
	}
	for _, pair := range v.pairs {
		name, text, ok := strings.Cut(pair, "=")
		if name = strings.TrimSpace(name); !ok || name == "" {
			return opts, usageErrorf("--var takes NAME=NUMBER, not %q", pair)
		}
		if !variables.IsName(name) {
			return opts, usageErrorf("--var: %q is not a name; %s", name, variables.NameHint)
		}
		if data[name], err = variables.ParseValue(text); errors.Is(err, variables.ErrAmbiguous) {
			return opts, fmt.Errorf("--var %s: %w", name, err)
		} else if err != nil {
			return opts, usageErrorf("--var %s: %w", name, err)
		}
		v.given = append(v.given, name)
	}
	return grammar.Options{Data: data}, nil
}

func (v *varFlags) hasTable() bool {
	return slices.Contains([]string{".csv", ".tsv", ".tab"}, strings.ToLower(filepath.Ext(v.file)))
}

func (v *varFlags) tableOptions(cmd *cobra.Command) table.Options {
	return table.Options{
		Decimal: table.Decimal(v.decimal), Text: v.text, Ignore: v.given, AllRows: v.allRows,
		Note: func(note string) { cmd.PrintErrf("note: %s\n", note) },
	}
}

// addTable binds the columns that source names, or all of them if it is empty.
func (v *varFlags) addTable(cmd *cobra.Command, opts *grammar.Options, source string) error {
	if !v.hasTable() {
		return nil
	}
	err := withBytes(cmd, v.file, func(r io.Reader) (err error) {
		if v.columns, err = table.Lists(cmd.Context(), r, v.tableOptions(cmd), source, *opts); err != nil {
			return err
		}
		maps.Copy(v.columns.Lists, opts.Data)
		opts.Data = v.columns.Lists
		return nil
	})
	if _, inProgram := errors.AsType[*ast.Error](err); inProgram {
		return err
	}
	return inFile(v.file, err)
}

// blame returns, for the error of a program, the fault in the table that is behind it, if any.
func (v *varFlags) blame(err error) error {
	if v.columns == nil || err == nil {
		return err
	}
	if cause := v.columns.Cause(err); cause != nil {
		return inFile(v.file, cause)
	}
	return v.columns.Explain(err)
}

type decimalFlag table.Decimal

var decimalNames = []string{table.Unsaid: "", table.Point: "point", table.Comma: "comma"}

func (d *decimalFlag) String() string { return decimalNames[*d] }
func (d *decimalFlag) Type() string   { return "string" }

func (d *decimalFlag) Set(text string) error {
	i := slices.Index(decimalNames, text)
	if i <= 0 {
		return errors.New("write point or comma")
	}
	*d = decimalFlag(i)
	return nil
}
