package ledger

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// FormatKey is the key under which each ConfigMap states its format, and Format the one that we read and write.
const (
	FormatKey = "format"
	Format    = "1"
)

// FormatError is a ConfigMap that is not in our format. It is neither read nor written.
type FormatError struct{ Namespace, Page, Format string }

func (e *FormatError) Error() string {
	if e.Format == "" {
		return fmt.Sprintf("configmap/%s in %s has the ledger's name but states no format", e.Page, e.Namespace)
	}
	return fmt.Sprintf("configmap/%s in %s has ledger format %.20q, and this release knows only format %s",
		e.Page, e.Namespace, e.Format, Format)
}

// DamagedError is an entry that cannot be decoded.
type DamagedError struct {
	Namespace, Page, Key string
	Cause                error
}

func (e *DamagedError) Error() string {
	return fmt.Sprintf("entry %s of configmap/%s is damaged: %v", e.Key, e.Page, e.Cause)
}

// CheckFormat returns a *FormatError for a ConfigMap that we must leave alone.
func CheckFormat(page *corev1.ConfigMap) error {
	if format := page.Data[FormatKey]; format != Format {
		return &FormatError{Namespace: page.Namespace, Page: page.Name, Format: format}
	}
	return nil
}

// NewPage returns the ConfigMap that a first entry is created with.
func NewPage(namespace, key, entry string) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: PageOf(key), Labels: map[string]string{Label: "true"}},
		Data:       map[string]string{FormatKey: Format, key: entry},
	}
}
