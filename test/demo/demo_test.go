package main

import (
	"encoding/xml"
	"slices"
	"strings"
	"testing"
)

func TestEveryStepOfTheTourEndsAsItShould(t *testing.T) {
	var transcript strings.Builder
	if err := run(t.Context(), options{}, &transcript); err != nil {
		t.Fatalf("%v\n%s", err, &transcript)
	}
}

func TestThePictureKeepsItsText(t *testing.T) {
	lines := []string{"$ kubectl styrmin get", `web   3 → 5 <none> & "more" 100%`}
	var picture struct {
		Lines []string `xml:"g>text"`
	}
	if err := xml.Unmarshal([]byte(svg(lines)), &picture); err != nil || !slices.Equal(picture.Lines, lines) {
		t.Errorf("got %q, %v; want %q", picture.Lines, err, lines)
	}
}
