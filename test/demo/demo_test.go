package main

import (
	"encoding/xml"
	"strings"
	"testing"
)

func TestEveryStepOfTheTourEndsAsItShould(t *testing.T) {
	var transcript strings.Builder
	if err := run(t.Context(), options{}, &transcript); err != nil {
		t.Fatalf("%v\n%s", err, &transcript)
	}
}

func TestThePictureKeepsTextAndColour(t *testing.T) {
	picture := svg([]string{"\x1b[1;33mwarning:\x1b[0m 3 → 5  <none> & 100%"})
	want := `<tspan style="font-weight:bold;fill:#e3b341">warning:</tspan> 3 → 5  &lt;none&gt; &amp; 100%</text>`
	if err := xml.Unmarshal([]byte(picture), new(struct{})); err != nil || !strings.Contains(picture, want) {
		t.Errorf("want well-formed XML with %s, got %v:\n%s", want, err, picture)
	}
}
