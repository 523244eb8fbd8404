package client

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const defaultTimeout = 30 * time.Second

// Connect reads styrminctl's variables and token file. It sends nothing. The error says what is missing.
func Connect(getenv func(string) string) (*Client, error) {
	address, err := parseAddress(getenv("STYRMIN_ADDRESS"))
	if err != nil {
		return nil, err
	}
	timeout, err := parseTimeout(getenv("STYRMIN_TIMEOUT"))
	if err != nil {
		return nil, err
	}
	c := &Client{Address: address, timeout: timeout, token: strings.TrimSpace(getenv("STYRMIN_TOKEN"))}
	username, password := getenv("STYRMIN_USERNAME"), getenv("STYRMIN_PASSWORD")
	switch {
	case c.token != "":
	case username != "" && password != "":
		c.username, c.password = username, password
	case username != "" || password != "":
		err = errors.New("only one of STYRMIN_USERNAME and STYRMIN_PASSWORD is set")
	default:
		c.token, err = savedToken(getenv, address)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// parseAddress returns the address as the token file spells it. A bad one is not repeated, since it may hold a password.
func parseAddress(text string) (string, error) {
	if text == "" {
		return "", errors.New("STYRMIN_ADDRESS is not set")
	}
	address, err := url.Parse(strings.TrimSpace(text))
	isHTTP := err == nil && (address.Scheme == "http" || address.Scheme == "https")
	if !isHTTP || address.Host == "" || address.User != nil {
		return "", errors.New("STYRMIN_ADDRESS is not an http or https URL without a user name")
	}
	return address.Scheme + "://" + strings.ToLower(address.Host) + strings.TrimRight(address.EscapedPath(), "/"), nil
}

func parseTimeout(text string) (time.Duration, error) {
	if text == "" {
		return defaultTimeout, nil
	}
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil || !(seconds > 0 && seconds <= (24*time.Hour).Seconds()) {
		return 0, fmt.Errorf("STYRMIN_TIMEOUT is %.40q, which is not a number of seconds", text)
	}
	return time.Duration(seconds * float64(time.Second)), nil
}

func savedToken(getenv func(string) string, address string) (string, error) {
	missing := fmt.Errorf("there is no STYRMIN_TOKEN, no STYRMIN_USERNAME and no token that styrminctl saved for %s", address)
	data := getenv("XDG_DATA_HOME")
	if data == "" {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", missing
		}
		data = filepath.Join(home, ".local", "share")
	}
	path := filepath.Join(data, "styrminctl", "token")
	text, err := os.ReadFile(filepath.Clean(path))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(text)) == 0 {
		return "", missing
	}
	if err != nil {
		return "", fmt.Errorf("read styrminctl's token file: %w", err)
	}
	var file struct {
		SchemaVersion int               `json:"schema_version"`
		Tokens        map[string]string `json:"tokens"`
	}
	if json.Unmarshal(text, &file) != nil || file.SchemaVersion != 1 {
		return "", fmt.Errorf("%s is not a token file of schema version 1", path)
	}
	if file.Tokens[address] == "" {
		return "", missing
	}
	return file.Tokens[address], nil
}
