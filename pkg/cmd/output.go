package cmd

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/printers"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/render"
)

// outputFlags is -o, with every format of kubectl.
type outputFlags struct {
	flags *genericclioptions.PrintFlags
	// tables are the formats that the verb renders itself.
	tables  []string
	command *cobra.Command
	// The printers last from one print to the next, so a watch has one header and separates its YAML documents.
	printer printers.ResourcePrinter
	columns *customColumns
}

func newOutputFlags(tables ...string) *outputFlags {
	return &outputFlags{flags: genericclioptions.NewPrintFlags(""), tables: tables}
}

func (o *outputFlags) addFlags(command *cobra.Command) {
	o.command = command
	o.flags.AddFlags(command)
	flags := command.Flags()
	flags.Lookup("output").Usage = "Output format: " + strings.Join(o.formats(), ", ")
	flags.Lookup("template").Usage = "Template, or its file, for -o go-template, jsonpath and their -file forms"
	flags.Lookup("allow-missing-template-keys").Usage = "Let a template name a field that is absent"
	// A report has no managed fields. The flag stays for scripts that were written for kubectl.
	flags.Lookup("show-managed-fields").Hidden = true
	completeFlag(command, "output", oneOf(o.formats()...))
}

func (o *outputFlags) formats() []string {
	return slices.Concat(o.tables, o.flags.AllowedFormats(), []string{formatColumns, formatColumnsFile})
}

// format returns the name of the format without its template, or "" for the default.
func (o *outputFlags) format() string {
	name, _, _ := strings.Cut(*o.flags.OutputFormat, "=")
	if name == "" && *o.flags.TemplatePrinterFlags.TemplateArgument != "" {
		return "go-template"
	}
	return strings.ToLower(name)
}

// structured says whether print renders the format.
func (o *outputFlags) structured() bool {
	return o.format() != "" && !slices.Contains(o.tables, o.format())
}

// validate also parses the template, so that a mistake in it shows before anything is written.
func (o *outputFlags) validate() (err error) {
	switch format := o.format(); {
	case !o.structured(), o.printer != nil, o.columns != nil:
	case format == formatColumns, format == formatColumnsFile:
		_, argument, _ := strings.Cut(*o.flags.OutputFormat, "=")
		o.columns, err = parseColumns(format, argument)
	default:
		o.printer, err = o.flags.ToPrinter()
		if genericclioptions.IsNoCompatiblePrinterError(err) {
			err = fmt.Errorf("unknown output format %q: use one of %s", *o.flags.OutputFormat, strings.Join(o.formats(), ", "))
		}
	}
	return err
}

// print writes the list, or with single its first item.
func (o *outputFlags) print(w io.Writer, list api.ReplicaReportList, single bool) error {
	if err := o.validate(); err != nil {
		return err
	}
	list = stamped(list)
	switch {
	case o.format() == "name":
		return printNames(w, list.Items)
	case o.columns != nil:
		return o.columns.print(w, list.Items, o.noHeaders())
	case single && len(list.Items) > 0:
		return o.printValue(w, list.Items[0])
	default:
		return o.printValue(w, list)
	}
}

func (o *outputFlags) noHeaders() bool {
	if o.command == nil {
		return false
	}
	flag := o.command.Flags().Lookup("no-headers")
	return flag != nil && flag.Value.String() == "true"
}

// printValue prints anything that has an apiVersion and a kind.
func (o *outputFlags) printValue(w io.Writer, value any) error {
	if o.format() == "json" {
		return render.JSON(w, value)
	}
	content, err := toFields(value)
	if err != nil {
		return err
	}
	if render.IsTerminal(w) {
		// A pipe gets the exact text. A terminal must not act on it.
		escapeStrings(content)
	}
	// A template that fails halfway must not leave half of its output.
	var text bytes.Buffer
	if err := o.printer.PrintObj(&unstructured.Unstructured{Object: content}, &text); err != nil {
		return err
	}
	_, err = text.WriteTo(w)
	return err
}

// stamped fills in what the JSON contract promises of every report.
func stamped(list api.ReplicaReportList) api.ReplicaReportList {
	list.APIVersion, list.Kind = api.APIVersion, api.KindReportList
	list.Items = append([]api.ReplicaReport{}, list.Items...)
	for i := range list.Items {
		item := &list.Items[i]
		item.APIVersion, item.Kind = api.APIVersion, api.KindReport
		if item.Findings == nil {
			item.Findings = []api.Finding{}
		}
	}
	return list
}

func toFields(value any) (map[string]any, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	var fields map[string]any
	err = utiljson.Unmarshal(text, &fields)
	return fields, err
}

func escapeStrings(value any) any {
	switch value := value.(type) {
	case string:
		return render.Escape(value)
	case []any:
		for i := range value {
			value[i] = escapeStrings(value[i])
		}
	case map[string]any:
		for key := range value {
			value[key] = escapeStrings(value[key])
		}
	}
	return value
}

// printNames leaves out what a command could not act on, as kubectl does, and names an object once for all its components.
func printNames(w io.Writer, reports []api.ReplicaReport) error {
	var names strings.Builder
	var previous api.Target
	for i := range reports {
		report := &reports[i]
		object := report.Target
		object.Component = ""
		passedOver := report.Outcome == api.OutcomeFailed || report.Outcome == api.OutcomeSkipped ||
			report.Outcome == api.OutcomeRefused && report.Written == api.WrittenNo
		if !passedOver && object != previous {
			names.WriteString(render.Escape(resourceName(object)) + "\n")
			previous = object
		}
	}
	_, err := io.WriteString(w, names.String())
	return err
}

// resourceName gives "deployment.apps/web". A target that goes by a word of its own, such as styrmin/shop, keeps it.
func resourceName(target api.Target) string {
	kind := schema.FromAPIVersionAndKind(target.APIVersion, strings.ToLower(target.Kind)).GroupKind()
	word, _, _ := strings.Cut(target.Display, "/")
	if word, _, _ = strings.Cut(word, "."); word != "" && word != kind.Kind {
		return target.Display
	}
	return kind.String() + "/" + target.Name
}
