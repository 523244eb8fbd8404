package cmd

import (
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/override"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
)

// longestExpiry is far above any temporary change, and far below what a duration can hold.
const longestExpiry = 366 * 24 * time.Hour

// changeFlags describe the change that a command makes.
type changeFlags struct{ name, reason, expiresIn string }

func (f *changeFlags) addFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.name, "change", "", "The `NAME` by which undo takes it back; commands with one name add up")
	flags.StringVar(&f.reason, "reason", "", "Why, for the next shift")
	flags.StringVar(&f.expiresIn, "expires-in", "", "Let undo --expired end it after this `DURATION`, such as 90m, 48h or 7d")
}

// complete gives a request its change.
func (f *changeFlags) complete(command *cobra.Command, request *framework.Request) (err error) {
	changed := command.Flags().Changed
	if !override.Makes(*request) {
		if slices.ContainsFunc([]string{"change", "reason", "expires-in", "hold"}, changed) {
			return errors.New("--clear and --start end changes and make none, so they take no --change, --reason, --expires-in or --hold; " +
				"'kubectl styrmin undo NAME' ends one change")
		}
		return nil
	}
	request.Change, request.Named, request.Reason = f.name, changed("change"), f.reason
	if !request.Named {
		request.Change = "c-" + strings.ToLower(rand.Text()[:6])
	}
	if err := override.ValidateName(request.Change); err != nil {
		return fmt.Errorf("--change: %w", err)
	}
	if err := override.ValidateReason(f.reason); err != nil {
		return fmt.Errorf("--reason: %w", err)
	}
	if changed("expires-in") {
		request.ExpiresIn, err = parseExpiry(f.expiresIn)
	}
	return err
}

var daysPattern = regexp.MustCompile(`^(\d{1,4})d`)

// parseExpiry reads a duration as kubectl prints ages, which adds days to Go's units.
func parseExpiry(text string) (time.Duration, error) {
	inHours := daysPattern.ReplaceAllStringFunc(text, func(days string) string {
		count, _ := strconv.Atoi(strings.TrimSuffix(days, "d"))
		return strconv.Itoa(24*count) + "h"
	})
	duration, err := time.ParseDuration(inHours)
	if err != nil || duration < time.Second || duration > longestExpiry {
		return 0, fmt.Errorf("--expires-in: %.40q is not a duration from 1s to 366d, such as 90m, 48h or 7d", text)
	}
	return duration, nil
}
