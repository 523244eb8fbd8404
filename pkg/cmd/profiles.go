package cmd

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubectl-styrmin/kubectl-styrmin/internal/profile"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/internal/manifest"
)

const profilesVariable = "STYRMIN_PROFILES"

func (s *session) profileFolder() string { return cmp.Or(s.profiles, os.Getenv(profilesVariable)) }

// loadProfiles gives the plugins the user's profiles.
func (s *session) loadProfiles(ctx context.Context) error {
	dir := s.profileFolder()
	if dir == "" {
		return nil
	}
	files, err := profileFiles(dir)
	if err != nil {
		return fmt.Errorf("profiles: %w", err)
	}
	documents, err := manifest.Read(ctx, manifest.Sources{Paths: files})
	if err != nil {
		return fmt.Errorf("profile %w", err)
	}
	set, err := profile.Load(documents)
	s.plugins = slices.Clone(s.plugins)
	for i, plugin := range s.plugins {
		if user, ok := plugin.(profile.User); ok && err == nil {
			s.plugins[i] = user.With(set)
		}
	}
	return err
}

// profileFiles refuses what is too large before any of it is parsed.
func profileFiles(dir string) (files []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(entry.Name()))) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		info, err := os.Stat(path)
		switch files = append(files, path); {
		case err != nil:
			return nil, err
		case info.Size() == 0:
			return nil, fmt.Errorf("%s is empty", path)
		case info.Size() > profile.MaxFileBytes:
			return nil, fmt.Errorf("%s is larger than the limit of %d KiB", path, profile.MaxFileBytes>>10)
		case len(files) > profile.MaxProfiles:
			return nil, fmt.Errorf("%s has more than the limit of %d files", dir, profile.MaxProfiles)
		}
	}
	return files, err
}

// pluginFlags are those that a suggested command of ours has to keep, beside the connection's.
func (s *session) pluginFlags() []string {
	if s.profiles == "" {
		return nil
	}
	return []string{"--profiles=" + s.profiles}
}
