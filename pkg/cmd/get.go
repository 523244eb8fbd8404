package cmd

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/plan"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/render"
)

const getHelp = `Show one row for each target: its count and where that comes from, readiness, live
revisions, who would undo the count, and the codes of its findings.

With no target it shows everything scalable in the namespace, custom resources
included. ReplicaSets and other children stand under their owner.`

const getExamples = `  # Every count in the namespace
  kubectl styrmin get

  # Only what needs attention, in every namespace
  kubectl styrmin get -A --problems

  # The largest counts last
  kubectl styrmin get --sort-by=replicas

  # In every namespace, and keep watching
  kubectl styrmin get -A -w

  # The revisions of a Deployment, and which one a rollback would go to
  kubectl styrmin get deploy/web --revisions

  # The forecast, for a script
  kubectl styrmin get deploy/web -o jsonpath='{.forecast.verdict}'`

type getOptions struct {
	*session
	targetFlags
	output   *outputFlags
	table    render.TableOptions
	watch    bool
	problems bool
	sortBy   nonEmpty
	// said holds the messages of the warnings that have been printed.
	said []string
}

func newGet(s *session) *cobra.Command {
	o := &getOptions{session: s, output: newOutputFlags("wide")}
	command := &cobra.Command{
		Use:     "get [KIND/NAME... | KIND [NAME...]]",
		Short:   "Show counts with their source, readiness and forecast",
		Long:    getHelp,
		Example: getExamples,
		RunE:    s.run(o.get),
	}
	o.addSelector(command)
	o.addAllNamespaces(command)
	o.addComponent(command)
	o.output.addFlags(command)
	o.addNamespaceSelector(command)
	flags := command.Flags()
	flags.BoolVarP(&o.watch, "watch", "w", false, "Keep running, and show each row again when it changes")
	flags.BoolVar(&o.problems, "problems", false, "Show only targets with a warning, an error, missing pods, or a count that will be reverted")
	flags.Var(&o.sortBy, "sort-by", "Sort by a `COLUMN` (namespace, name, replicas, ready, undone-by, findings) or a JSONPath into the report")
	flags.BoolVar(&o.table.NoHeaders, "no-headers", false, "Leave out the header line")
	flags.BoolVar(&o.table.Revisions, "revisions", false, "Show one row for each revision")
	return command
}

func (o *getOptions) get(ctx context.Context, _ *cobra.Command, args []string) error {
	targets, err := o.targets(o.session, args)
	order, orderErr := parseRowOrder(string(o.sortBy))
	if err = errors.Join(err, orderErr, o.output.validate()); err != nil {
		return err
	}
	o.table.Wide, o.table.Namespaces = o.output.format() == "wide", targets.Spans()
	table := render.NewTable(o.Out, o.table)
	rows := func(reports []api.ReplicaReport) error { return table.Print(reports, time.Now()) }
	problems, first := problemFilter{}, true
	show := func(result engine.Result) error {
		defer func() { first = false }()
		if !o.output.structured() {
			result.Findings = plan.Tidy(slices.Concat(unchecked(result.Items), result.Findings))
		}
		// A missing permission is named once, whether it cost a row or only a check.
		result.Findings = o.withoutSaid(result.Findings)
		if o.sortBy != "" {
			if err := order.sort(result.Items); err != nil {
				return err
			}
		}
		if read := len(result.Items); o.problems && read > 0 {
			if result.Items = problems.keep(result.Items); len(result.Items) == 0 {
				return o.showNoProblems(result, read, first)
			}
		}
		return o.show(ctx, o.output, targets, result, rows)
	}
	e, err := o.connect()
	if err != nil {
		return show(engine.Failure(ctx, targets, err))
	}
	e.Settings.Brief = o.output.format() == "" && !o.table.Revisions && o.sortBy == ""
	// A mistyped namespace must not pass for one without problems.
	e.NeedsNamespace = o.problems
	if o.allNamespaces {
		defer tuneGCForListing()()
	}
	if o.watch {
		return e.Watch(ctx, targets, engine.WatchOutput{Show: show, Row: o.row, Stale: o.sayStale})
	}
	return show(e.Get(ctx, targets))
}

// showNoProblems says so once. A watch then stays silent until a problem appears.
func (o *getOptions) showNoProblems(result engine.Result, read int, first bool) (err error) {
	switch {
	case !first:
	case o.output.structured():
		err = o.output.print(o.Out, o.inContext(result).ReplicaReportList, false)
	default:
		_, err = fmt.Fprintf(o.ErrOut, "No problems found (%d checked).\n", read)
	}
	return errors.Join(err, render.Warnings(o.ErrOut, result.Findings))
}

// row returns a text that changes when a watch has to print the report again.
func (o *getOptions) row(report api.ReplicaReport) string {
	switch {
	case !o.output.structured():
		var row strings.Builder
		// Against a fixed time, no age changes.
		_ = render.NewTable(&row, o.table).Print([]api.ReplicaReport{report}, time.Time{})
		return row.String()
	case o.output.columns != nil:
		// Printing the row reports its error.
		cells, err := o.output.columns.row(&report)
		return fmt.Sprintf("%q %v", cells, err)
	}
	// Messages are left out, because the ages in them change by themselves.
	facts := []any{report.Replicas, report.Source.Display, report.Forecast.Verdict, report.Revisions}
	for _, finding := range report.Findings {
		facts = append(facts, finding.Code, finding.Severity)
	}
	for _, change := range report.Changes {
		facts = append(facts, change.Name, change.State)
	}
	row, _ := json.Marshal(facts) //nolint:errchkjson // These types always encode.
	return string(row)
}

func (o *getOptions) sayStale(cause error) error {
	if cause == nil {
		_, err := fmt.Fprintln(o.ErrOut, "The cluster answers again, and the rows are up to date.")
		return err
	}
	finding := framework.RuleNotChecked.Raise("keep watching: it tries again, and says when the cluster is back",
		"the rows may be out of date: %v", cause)
	return render.Warnings(o.ErrOut, []api.Finding{finding})
}

// unchecked says what the code NOT_CHECKED in the rows stands for, and what else may not be read.
func unchecked(reports []api.ReplicaReport) (findings []api.Finding) {
	for i := range reports {
		for _, finding := range reports[i].Findings {
			if render.LacksPermission(finding) || finding.Code == framework.RuleNotChecked.Code && finding.Severity == api.SeverityWarning {
				findings = append(findings, finding)
			}
		}
	}
	return findings
}

func (o *getOptions) withoutSaid(findings []api.Finding) []api.Finding {
	return slices.DeleteFunc(findings, func(finding api.Finding) bool {
		if slices.Contains(o.said, finding.Message) {
			return true
		}
		o.said = append(o.said, finding.Message)
		return false
	})
}
