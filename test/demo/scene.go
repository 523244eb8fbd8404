package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

// scene is a few commands on one topic.
type scene struct {
	title string
	// prepare is a script that runs first, unseen.
	prepare string
	steps   []step
}

// step is a command, and how it must end.
type step struct {
	command string
	exit    int
	prints  string
}

func (s scene) play(ctx context.Context, station testbed.Workstation, out io.Writer) error {
	fmt.Fprintf(out, "\n# %s\n", s.title)
	if err := station.Run(ctx, s.prepare); err != nil {
		return err
	}
	for _, step := range s.steps {
		fmt.Fprintln(out)
		if err := step.play(ctx, station, out); err != nil {
			return err
		}
	}
	return nil
}

func (s step) play(ctx context.Context, station testbed.Workstation, out io.Writer) error {
	fmt.Fprintf(out, "$ %s\n", s.command)
	var printed strings.Builder
	cmd := station.Command(ctx, "sh", "-c", "exec "+s.command)
	cmd.Stdout = io.MultiWriter(out, &printed)
	cmd.Stderr = cmd.Stdout
	if err := cmd.Run(); cmd.ProcessState == nil || ctx.Err() != nil {
		return fmt.Errorf("%s: %w", s.command, cmp.Or(ctx.Err(), err))
	}
	if exit := cmd.ProcessState.ExitCode(); exit != s.exit {
		return fmt.Errorf("%s: exit code %d, want %d", s.command, exit, s.exit)
	}
	if !strings.Contains(printed.String(), s.prints) {
		return fmt.Errorf("%s: want %q in the output", s.command, s.prints)
	}
	if s.exit != 0 {
		fmt.Fprintf(out, "(exit code %d)\n", s.exit)
	}
	return nil
}
