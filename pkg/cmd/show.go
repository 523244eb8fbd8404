package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/engine"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/render"
)

// show prints the result of a verb that only reads: the reports on stdout, and on stderr what could not be read.
func (s *session) show(
	ctx context.Context, output *outputFlags, targets engine.Targets, result engine.Result, page func([]api.ReplicaReport) error,
) error {
	unread := func(report api.ReplicaReport) bool {
		return report.Outcome == api.OutcomeFailed || report.Outcome == api.OutcomeInterrupted
	}
	result = s.inContext(result)
	found := result.Items
	if slices.ContainsFunc(found, unread) {
		found = slices.DeleteFunc(slices.Clone(found), unread)
	}
	var err error
	switch {
	case output.structured():
		err = output.print(s.Out, result.ReplicaReportList, result.Single)
	case len(found) > 0:
		err = page(found)
	case result.Outcome == "":
		_, err = fmt.Fprintln(s.ErrOut, nothingFound(targets))
	}
	if err = errors.Join(err, render.Warnings(s.ErrOut, result.Findings)); err != nil {
		return err
	}
	s.printFailures(result)
	// A refusal here is the answer to "what would happen", not a failure.
	if result.Outcome == api.OutcomeRefused {
		return nil
	}
	return exitFor(ctx, result.Outcome)
}

func (s *session) printFailures(result engine.Result) {
	for _, report := range result.Items {
		if report.Outcome == api.OutcomeFailed {
			render.Error(s.ErrOut, errors.New(report.Message))
		}
	}
	if result.Outcome == api.OutcomeFailed && result.Message != "" {
		render.Error(s.ErrOut, errors.New(result.Message))
	}
}

func nothingFound(targets engine.Targets) string {
	if targets.Spans() {
		return "No scalable resources found."
	}
	return fmt.Sprintf("No scalable resources found in %s namespace.", render.Escape(targets.Namespace))
}
