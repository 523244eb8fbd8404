package framework

import (
	"regexp"
	"slices"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// ShellCommand joins words into a command that is safe to paste into a POSIX shell.
func ShellCommand(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// Kubectl formats a kubectl command with the user's connection flags. With an empty namespace it has no -n.
func (s *Snapshot) Kubectl(namespace string, args ...string) string {
	words := slices.Concat([]string{"kubectl"}, args)
	if namespace != "" {
		words = append(words, "-n", namespace)
	}
	if len(args) > 0 && args[0] == "styrmin" {
		words = append(words, s.PluginFlags...)
	}
	return ShellCommand(append(words, s.Flags...)...)
}

// Styrmin formats a `kubectl styrmin` command for a target, such as scale with "--replicas=3".
func (s *Snapshot) Styrmin(verb string, t *Target, flags ...string) string {
	return s.Kubectl(t.Ref.Namespace, slices.Concat([]string{"styrmin", verb}, t.Args(), flags)...)
}

// Remedy joins a purpose, such as "to keep at least 12", and the command that serves it.
func Remedy(purpose, command string) string { return purpose + ":  " + command }
