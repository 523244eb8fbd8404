// Package install writes the small files through which kubectl and Helm call the plugin.
package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

const (
	// program is found on the PATH each time, so that an upgrade of the plugin needs no new launcher.
	program = "kubectl-styrmin"
	// signature marks a file as one that may be replaced.
	signature = "Written by kubectl styrmin"
)

// Launcher is a script that passes its arguments on to one verb of the plugin.
type Launcher struct{ Name, Verb string }

// Completer is the program that kubectl asks for the completions of this plugin.
var Completer = Launcher{Name: "kubectl_complete-styrmin", Verb: "__complete"}

// Script returns the text of the launcher.
func (l Launcher) Script() string {
	if runtime.GOOS == "windows" {
		return fmt.Sprintf("@echo off\r\nrem %s.\r\n%s %s %%*\r\n", signature, program, l.Verb)
	}
	return fmt.Sprintf("#!/bin/sh\n# %s.\nexec %s %s \"$@\"\n", signature, program, l.Verb)
}

// Install writes the launcher and returns its path. With no folder it goes beside the plugin.
func (l Launcher) Install(dir string) (string, error) {
	if dir == "" {
		plugin, err := exec.LookPath(program)
		if err != nil {
			return "", fmt.Errorf("%s is not on the PATH, where the launcher would look for it", program)
		}
		dir = filepath.Dir(plugin)
	}
	path := filepath.Join(dir, l.Name)
	if runtime.GOOS == "windows" {
		path += ".cmd"
	}
	err := write(path, l.Script(), 0o755)
	if errors.Is(err, fs.ErrPermission) {
		err = fmt.Errorf("%w; name another folder of your PATH with --bin-dir", err)
	}
	return path, err
}

// write creates a file, or replaces one that has our signature.
func write(path, text string, mode fs.FileMode) error {
	if _, err := os.Lstat(path); err == nil {
		// Look only at the start of the file: a symlink to the plugin's binary contains the signature too.
		present, err := os.ReadFile(path)
		if err != nil || !bytes.Contains(present[:min(len(present), len(text))], []byte(signature)) {
			return fmt.Errorf("%s exists and was not written by kubectl styrmin; move it away first", path)
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(text), mode)
}
