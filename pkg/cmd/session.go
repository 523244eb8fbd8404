package cmd

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/cluster"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/render"
)

// defaultPageSize is twice kubectl's, since pages come one after another.
const defaultPageSize = 1000

// session is what all verbs share: the streams, the plugins and the connection flags.
type session struct {
	genericiooptions.IOStreams
	version string
	plugins []framework.Plugin

	config       *genericclioptions.ConfigFlags
	fieldManager string
	profiles     string
	pageSize     int64
	pageSizeFlag *pflag.Flag
	verbosity    int
}

func newSession(version string, plugins []framework.Plugin, streams genericiooptions.IOStreams) *session {
	return &session{
		IOStreams: streams, version: version, plugins: plugins,
		config: genericclioptions.NewConfigFlags(true), fieldManager: framework.FieldManager,
	}
}

func (s *session) addFlags(root *cobra.Command) {
	flags := root.PersistentFlags()
	s.config.AddFlags(flags)
	flags.Lookup("request-timeout").Usage = "Time to wait for one request, such as 5s or 2m; 0 means 30s"
	flags.Int64Var(&s.pageSize, "chunk-size", defaultPageSize, "Objects in one page of a list; 0 turns paging off. By default, later pages of small objects are larger")
	s.pageSizeFlag = flags.Lookup("chunk-size")
	flags.StringVar(&s.profiles, "profiles", "", "`DIR` with profiles of further operators and tools; the default is $"+profilesVariable)
	flags.IntVarP(&s.verbosity, "v", "v", 0, "Log level: 6 logs each request, and no level logs a body")
	// Scripts that were written for kubectl may pass these.
	for _, name := range []string{"match-server-version", "warnings-as-errors"} {
		flags.Bool(name, false, "Accepted as kubectl has it, and ignored")
		flags.Lookup(name).Hidden = true
	}
}

// highestVerbosity stays under the level at which client-go logs bodies, which may hold secrets.
const highestVerbosity = 6

func (s *session) setUpLogging() error {
	logging := flag.NewFlagSet("klog", flag.ContinueOnError)
	klog.InitFlags(logging)
	if s.verbosity > 0 {
		return logging.Set("v", strconv.Itoa(min(s.verbosity, highestVerbosity)))
	}
	// client-go logs the errors that it also returns, and we report those ourselves.
	klog.SetOutput(io.Discard)
	return errors.Join(logging.Set("logtostderr", "false"), logging.Set("stderrthreshold", "FATAL"))
}

// namespace returns the command's namespace, and whether -n gave it.
func (s *session) namespace() (namespace string, explicit bool) {
	namespace, explicit, err := s.config.ToRawKubeConfigLoader().Namespace()
	if err != nil {
		// A command that needs the kubeconfig reports what is wrong with it when it connects.
		return cmp.Or(*s.config.Namespace, "default"), *s.config.Namespace != ""
	}
	return namespace, explicit
}

// offline returns an engine that has no cluster.
func (s *session) offline() *engine.Engine {
	namespace, _ := s.namespace()
	return &engine.Engine{Settings: framework.Snapshot{
		Plugins: s.plugins, Namespace: namespace, Flags: s.connectionFlags(), PluginFlags: s.pluginFlags(), FieldManager: s.fieldManager,
	}}
}

var userAndPassword = regexp.MustCompile(`(\w+://)?[^\s":]*:[^\s"]*@`)

// withoutPasswords cleans every address in a text, also one that has no scheme or does not parse.
func withoutPasswords(text string) string { return userAndPassword.ReplaceAllString(text, "$1") }

// connect returns an engine for the cluster. It makes no request.
func (s *session) connect() (*engine.Engine, error) {
	config, err := s.config.ToRESTConfig()
	if err != nil {
		return nil, fmt.Errorf("cannot use the kubeconfig: %s", withoutPasswords(err.Error()))
	}
	config.UserAgent = fmt.Sprintf("kubectl-styrmin/%s (%s/%s)", s.version, runtime.GOOS, runtime.GOARCH)
	config.WarningHandler = escapedWarnings{rest.NewWarningWriter(s.ErrOut, rest.WarningWriterOptions{Deduplicate: true})}
	e := s.offline()
	e.Client, err = cluster.New(config, cluster.Options{
		CacheDir: *s.config.CacheDir, FieldManager: s.fieldManager, PageSize: s.pageSize, GrowPages: !s.pageSizeFlag.Changed,
	})
	return e, err
}

type escapedWarnings struct{ rest.WarningHandler }

func (w escapedWarnings) HandleWarningHeader(code int, agent, text string) {
	w.WarningHandler.HandleWarningHeader(code, agent, render.Escape(text))
}

// inContext names the kubeconfig's context in a result, unless a flag has led the command to another cluster.
func (s *session) inContext(result engine.Result) engine.Result {
	kubeconfig, err := s.config.ToRawKubeConfigLoader().RawConfig()
	name := cmp.Or(*s.config.Context, kubeconfig.CurrentContext)
	if err != nil || kubeconfig.Contexts[name] == nil || *s.config.APIServer != "" || *s.config.ClusterName != "" {
		return result
	}
	result.Context = name
	for i := range result.Items {
		result.Items[i].Context = name
	}
	return result
}

// localAuthor names the user for a cluster that does not.
func (s *session) localAuthor() string {
	kubeconfig, err := s.config.ToRawKubeConfigLoader().RawConfig()
	if context := kubeconfig.Contexts[cmp.Or(*s.config.Context, kubeconfig.CurrentContext)]; err == nil && context != nil {
		return cmp.Or(*s.config.Impersonate, *s.config.AuthInfoName, context.AuthInfo)
	}
	return cmp.Or(*s.config.Impersonate, os.Getenv("USER"))
}
