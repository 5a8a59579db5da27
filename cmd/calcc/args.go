package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const expressionAnnotation = "calcc.expression"

// acceptExpression lets the command's arguments start with a minus sign.
func acceptExpression(cmd *cobra.Command) {
	if cmd.Annotations == nil {
		cmd.Annotations = map[string]string{}
	}
	cmd.Annotations[expressionAnnotation] = "yes"
}

func takesExpression(cmd *cobra.Command) bool { return cmd.Annotations[expressionAnnotation] != "" }

// separateExpression rewrites what follows the command's name so that cobra
// does not take -4*6 or -floor(2.5) for flags:
//
//	eval 1 -2 --exact  →  eval --exact -- 1 -2
func separateExpression(cmd *cobra.Command, args []string) []string {
	cmd.InitDefaultHelpFlag() // which also gathers the inherited flags
	line := strings.Fields(cmd.CommandPath())[1:]
	var words []string
	for i := 0; i < len(args); i++ {
		if args[i] == "--" {
			words = append(words, args[i+1:]...)
			break
		}
		isFlag, takesNext := classify(cmd.Flags(), args[i])
		if !isFlag {
			words = append(words, args[i])
			continue
		}
		line = append(line, args[i])
		if takesNext {
			if i++; i == len(args) {
				return line // for cobra to say that the value is missing
			}
			line = append(line, args[i])
		}
	}
	return append(append(line, "--"), words...)
}

// classify takes any --word for a flag, so that a misspelt one is reported as
// such, but of the short forms only -f and -f=value, for the letters that exist.
func classify(flags *pflag.FlagSet, arg string) (isFlag, takesNext bool) {
	name, _, hasValue := strings.Cut(arg, "=")
	var flag *pflag.Flag
	if long, ok := strings.CutPrefix(name, "--"); ok {
		flag = flags.Lookup(long)
		isFlag = long != "" && long[0] != '-' && strings.Trim(strings.ToLower(long), "abcdefghijklmnopqrstuvwxyz-_") == ""
	} else if len(name) == 2 && name[0] == '-' {
		flag = flags.ShorthandLookup(name[1:])
	}
	return isFlag || flag != nil, flag != nil && flag.NoOptDefVal == "" && !hasValue
}
