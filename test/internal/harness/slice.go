package harness

import (
	"crypto/sha256"
	"os"
	"regexp"
)

// leftOut says whether a test is outside the slice that is to run.
var leftOut = func(string) bool { return false }

// Slice has only one test in so many run, and those that match always, if STYRMIN_TEST_SLICE holds a seed. TestMain calls it.
// A test is chosen by its name, so adding one changes the lot of no other.
func Slice(oneIn byte, always string) {
	seed, chosen := os.Getenv("STYRMIN_TEST_SLICE"), regexp.MustCompile(always)
	leftOut = func(name string) bool {
		return seed != "" && !chosen.MatchString(name) && sha256.Sum256([]byte(seed + name))[0]%oneIn != 0
	}
}
