package helmrelease

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// maxSize bounds a decompressed release. Kubernetes stores at most 1 MiB of it, and charts compress about tenfold.
const maxSize = 32 << 20

// The errors quote nothing, because a release holds secrets.
var (
	errTooLarge = fmt.Errorf("it is larger than %d MiB once decompressed", maxSize>>20)
	errDamaged  = errors.New("it is not in Helm's format")
)

// release is the little that is kept of a stored release. Its values are never kept.
type release struct {
	Revision int `json:"version"`
	// ApplyMethod is "ssa" or "csa" after Helm 4, and "" after Helm 3.
	ApplyMethod string `json:"apply_method"`
	Info        struct {
		Status string `json:"status"`
	} `json:"info"`
	Chart struct {
		Metadata struct {
			Name    string `json:"name"`
			Version string `json:"version"`
		} `json:"metadata"`
	} `json:"chart"`

	objects map[identity]map[string]any
	// counts returns the numbers that the values and templates assign to keys such as replicas, count or size.
	counts func() map[string]bool
}

// identity has no namespace for an object that takes the release's.
type identity struct {
	kind            schema.GroupKind
	namespace, name string
}

var gzipMagic = []byte{0x1f, 0x8b}

// decode reads what Helm stores: base64 of JSON, which is usually gzipped.
func decode(stored []byte) (*release, error) {
	content, err := unpack(stored)
	if err != nil {
		return nil, err
	}
	var whole struct {
		release
		Manifest *string `json:"manifest"`
	}
	if json.Unmarshal(content, &whole) != nil || whole.Manifest == nil {
		return nil, errDamaged
	}
	kept := whole.release
	kept.counts = func() map[string]bool { return countsIn(stored) }
	if kept.objects, err = index(*whole.Manifest); err != nil {
		return nil, errDamaged
	}
	return &kept, nil
}

var countSetting = regexp.MustCompile(`(?i)(?:replica\w*|count|instances|size|\bmin|\bmax)"?: *"?(\d+)`)

// countsIn unpacks the release again, since it is rarely asked and the values must not be kept.
func countsIn(stored []byte) map[string]bool {
	content, _ := unpack(stored)
	var sources struct {
		Config json.RawMessage `json:"config"`
		Chart  struct {
			Values    json.RawMessage `json:"values"`
			Templates []struct {
				Data []byte `json:"data"`
			} `json:"templates"`
		} `json:"chart"`
	}
	_ = json.Unmarshal(content, &sources) // A release that does not decode yields no counts.
	texts := [][]byte{sources.Config, sources.Chart.Values}
	for _, template := range sources.Chart.Templates {
		texts = append(texts, template.Data)
	}
	counts := map[string]bool{}
	for _, match := range countSetting.FindAllSubmatch(bytes.Join(texts, []byte("\n")), -1) {
		counts[string(match[1])] = true
	}
	return counts
}

func unpack(stored []byte) ([]byte, error) {
	compressed, err := base64.StdEncoding.AppendDecode(nil, stored)
	if err != nil {
		return nil, errDamaged
	}
	if !bytes.HasPrefix(compressed, gzipMagic) {
		return compressed, nil
	}
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return nil, errDamaged
	}
	content, err := io.ReadAll(io.LimitReader(reader, maxSize+1))
	switch {
	case err != nil:
		return nil, errDamaged
	case len(content) > maxSize:
		return nil, errTooLarge
	}
	return content, nil
}

// skippedKinds matches the documents that have no count. They hold most of a chart's size, and its secrets.
var skippedKinds = regexp.MustCompile(`(?m)^kind: *["']?(Secret|ConfigMap|CustomResourceDefinition)["']?\s*$`)

func index(manifest string) (map[identity]map[string]any, error) {
	objects := map[identity]map[string]any{}
	documents := yaml.NewYAMLReader(bufio.NewReader(strings.NewReader(manifest)))
	for {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		var content map[string]any
		if err == nil && !skippedKinds.Match(document) {
			err = yaml.Unmarshal(document, &content)
		}
		if err != nil {
			return nil, err
		}
		add(objects, content)
	}
}

func add(objects map[identity]map[string]any, content map[string]any) {
	object := unstructured.Unstructured{Object: content}
	if items, isList := content["items"].([]any); isList {
		for _, item := range items {
			child, _ := item.(map[string]any)
			add(objects, child)
		}
	} else if object.GetName() != "" {
		objects[identity{object.GroupVersionKind().GroupKind(), object.GetNamespace(), object.GetName()}] = content
	}
}
