package cmd

import (
	"net/url"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// connectionFlags returns the flags that decide which cluster a command
// reaches, and as whom. Credentials are left out, because these get printed.
func (s *session) connectionFlags() []string {
	var flags []string
	keep := func(name, value string) {
		if value != "" {
			flags = append(flags, "--"+name+"="+value)
		}
	}
	keep("kubeconfig", *s.config.KubeConfig)
	keep("context", *s.config.Context)
	keep("cluster", *s.config.ClusterName)
	keep("server", withoutPasswords(withoutCredentials(*s.config.APIServer)))
	keep("user", *s.config.AuthInfoName)
	keep("as", *s.config.Impersonate)
	for _, group := range *s.config.ImpersonateGroup {
		keep("as-group", group)
	}
	return flags
}

// withoutCredentials drops the user and the query of a URL, and leaves any other text alone.
func withoutCredentials(text string) string {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" {
		return text
	}
	address.User, address.RawQuery = nil, ""
	return address.String()
}

// again spells the command without --allow, --dry-run and the connection flags, for a refusal to suggest.
func (s *session) again(command *cobra.Command, args []string) []string {
	words := append([]string{command.Name()}, args...)
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			switch {
			case !flag.Changed || flag.Name == "allow" || flag.Name == "dry-run":
			case flag.Value.Type() == "bool" && value == "true":
				words = append(words, "--"+flag.Name)
			default:
				words = append(words, "--"+flag.Name+"="+withoutCredentials(value))
			}
		}
	})
	if command.Flags().Changed("namespace-selector") {
		return words
	}
	// Manifests may name their own namespaces, and an added -n would contradict them.
	if namespace, explicit := s.namespace(); explicit || !command.Flags().Changed("filename") {
		words = append(words, "-n", namespace)
	}
	return words
}
