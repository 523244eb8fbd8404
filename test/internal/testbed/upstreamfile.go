package testbed

import (
	"context"
	"fmt"
	"os/exec"
)

// UpstreamFile returns a file of a commit of a repository, such as github.com/rabbitmq/cluster-operator.
// It fetches that commit once, and of its files only those that are asked for.
func UpstreamFile(ctx context.Context, repository, commit, path string) ([]byte, error) {
	git := func(dir string, args ...string) ([]byte, error) {
		output, err := exec.CommandContext(ctx, "git", append([]string{"-C", dir}, args...)...).Output()
		if err != nil {
			return nil, fmt.Errorf("git %s, for %s of %s at %s: %w", args[0], path, repository, commit, err)
		}
		return output, nil
	}
	dir, err := cached("source-"+commit, func(dir string) error {
		for _, args := range [][]string{
			{"init", "--bare"}, {"remote", "add", "origin", "https://" + repository}, {"fetch", "--depth=1", "--filter=blob:none", "origin", commit},
		} {
			if _, err := git(dir, args...); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return git(dir, "show", commit+":"+path)
}
