// Package helmrelease finds the Helm release of an object and reads its stored manifest, for the Helm and Flux plugins.
package helmrelease

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
)

const (
	nameAnnotation      = "meta.helm.sh/release-name"
	namespaceAnnotation = "meta.helm.sh/release-namespace"
	ownedByHelm         = "owner=helm"

	// FluxNameLabel marks an object whose release Flux runs.
	FluxNameLabel = "helm.toolkit.fluxcd.io/name"
)

// Member is an object of a release.
type Member struct {
	Object          framework.Object
	Name, Namespace string
	// Storage returns the namespace that the release is stored in, where that is not its own.
	Storage func(s *framework.Snapshot) string
}

// Of returns nil for an object without Helm's annotations. The managed-by label proves nothing, since charts template it.
func Of(object framework.Object) *Member {
	annotations := object.GetAnnotations()
	name, namespace := annotations[nameAnnotation], annotations[namespaceAnnotation]
	if name == "" || len(content.IsLabelValue(name)) > 0 || len(content.IsDNS1123Label(namespace)) > 0 {
		return nil
	}
	return &Member{Object: object, Name: name, Namespace: namespace}
}

// isHelm recognises Helm's field manager. That is named after the program which embeds Helm, so the owner of the
// release annotation counts too.
func (m *Member) isHelm(manager string) bool {
	if strings.Contains(strings.ToLower(manager), "helm") {
		return true
	}
	if strings.HasPrefix(manager, "kubectl") {
		return false
	}
	writers := framework.Writers(m.Object, "metadata", "annotations", nameAnnotation)
	return slices.ContainsFunc(writers, func(writer api.Writer) bool { return writer.Manager == manager })
}

// Declares asks managed fields first, and downloads the release only where it can add something.
func (m *Member) Declares(s *framework.Snapshot, f deploytool.Field) deploytool.Declaration {
	owned := deploytool.FromOwners(f, m.isHelm)
	d := m.stored(s, f, owned)
	d.Applier, d.Wrote = owned.Applier, owned.Wrote
	// A count that post-render added is only removed again where Helm alone owns it, or patches client-side.
	addedByPostRender := d.State == deploytool.Cleared && d.Rendered != nil
	helmRemoves := d.Applier == "" || d.Wrote && !f.Changed
	if addedByPostRender && !helmRemoves {
		d.State = deploytool.Omitted
	}
	return d
}

// stored reads the declaration from the stored release, unless owned, which comes from managed fields, settles it.
func (m *Member) stored(s *framework.Snapshot, f deploytool.Field, owned deploytool.Declaration) deploytool.Declaration {
	// The first release's post-render left no note, so a value of ours may not be the chart's.
	suspect := func(d deploytool.Declaration) bool {
		return d.State == deploytool.Declared && d.Rendered == nil && d.Value == f.Ours
	}
	q := framework.Query{Optional: !f.Required}
	switch {
	case f.Changed:
	case owned.Known() && !suspect(owned):
		return owned
	case f.Autoscaled:
		// A listing skips the release, or it would fetch most of a cluster's for the same verdicts. The exception is a
		// count with an owner after a server-side apply: the autoscaler may have taken that from Helm.
		q.BeyondTable = owned.Applier == "" || len(f.Owners) == 0
	case owned.State == deploytool.Defaulted:
		q.Detail = true
	}
	release, d := m.load(s, q), owned
	if release != nil {
		evidence := fmt.Sprintf("revision %d", release.Revision)
		rendered := release.rendered(m)
		if rendered == nil || release.Info.Status == "uninstalled" {
			return deploytool.Declaration{State: deploytool.Omitted, Evidence: evidence + ", which no longer has this object"}
		}
		d = deploytool.FromManifest(rendered, f, evidence)
	}
	if suspect(d) && (release == nil || !release.counts()[d.Value]) {
		return deploytool.Declaration{}
	}
	return d
}

// Method is how the next upgrade applies an object.
type Method int

// The methods of an upgrade.
const (
	// UnknownMethod is for a release that could not be read, and left no entry in managed fields.
	UnknownMethod Method = iota
	ServerSide
	// ThreeWay is a client-side patch that also looks at the live object.
	ThreeWay
	// TwoWay is a client-side patch from the old manifest to the new, which is what custom kinds get.
	TwoWay
)

// Method returns how the next upgrade applies the object.
func (m *Member) Method(s *framework.Snapshot, d deploytool.Declaration) Method {
	// Helm takes the method from the last revision, even one that failed.
	release := m.pick(s, framework.Query{Optional: true, Detail: d.LostOnWrite || !d.Known()}, byNumber)
	switch {
	case release == nil && deploytool.LastWrite(m.Object, m.isHelm) == nil:
		return UnknownMethod
	case release == nil && deploytool.AppliesServerSide(m.Object, m.isHelm), release != nil && release.ApplyMethod == "ssa":
		return ServerSide
	}
	return m.ClientSide()
}

// ClientSide returns the patch that the object's kind gets in a client-side upgrade.
func (m *Member) ClientSide() Method {
	if _, custom := m.Object.(*unstructured.Unstructured); custom {
		return TwoWay
	}
	return ThreeWay
}

// Describe says on the explain page which revision runs.
func (m *Member) Describe(s *framework.Snapshot) []string {
	release := m.load(s, framework.Query{Optional: true})
	if release == nil {
		return []string{"the release itself could not be read"}
	}
	method := "client-side"
	if release.ApplyMethod == "ssa" {
		method = "server-side"
	}
	chart := release.Chart.Metadata
	lines := []string{fmt.Sprintf("revision %d is %s: chart %s %s, applied %s",
		release.Revision, release.Info.Status, chart.Name, chart.Version, method)}
	if last := m.pick(s, framework.Query{Optional: true}, byNumber); last != nil && strings.HasPrefix(last.Info.Status, "pending") {
		lines = append(lines, fmt.Sprintf("revision %d is %s, and Helm starts no upgrade until that has ended", last.Revision, last.Info.Status))
	}
	return lines
}

func (r *release) rendered(m *Member) map[string]any {
	id := identity{framework.KindOf(m.Object), m.Object.GetNamespace(), m.Object.GetName()}
	if r.objects[id] == nil && id.namespace == m.Namespace {
		id.namespace = ""
	}
	return r.objects[id]
}

// load returns the revision that runs, or nil. The query only says when to skip the read, and whether it is optional.
func (m *Member) load(s *framework.Snapshot, q framework.Query) *release {
	return m.pick(s, q, byDeployedThenNumber)
}

// pick returns the stored revision that sorts last, or nil. Helm stores revisions in Secrets, or else in ConfigMaps.
func (m *Member) pick(s *framework.Snapshot, q framework.Query, order func(a, b framework.Object) int) *release {
	required := !q.Optional
	q.Kind, q.Namespace, q.MetadataOnly = schema.GroupKind{Kind: "Secret"}, m.Namespace, true
	q.Labels, q.Within = ownedByHelm+",name="+m.Name, ownedByHelm
	if m.Storage != nil {
		q.Namespace = m.Storage(s)
	}
	revisions, read := s.Objects(q)
	if read.State != framework.Pending && len(revisions) == 0 {
		q.Kind.Kind, q.Optional = "ConfigMap", true
		revisions, _ = s.Objects(q)
	}
	if len(revisions) == 0 {
		return nil
	}
	one := framework.Query{Kind: q.Kind, Namespace: q.Namespace, Name: slices.MaxFunc(revisions, order).GetName(), Optional: !required}
	objects, _ := s.Objects(one)
	if len(objects) == 0 {
		return nil
	}
	result := framework.Memo(s, objects[0], func() decoded { return decodeObject(objects[0]) })
	if result.err != nil && required {
		s.Distrust(fmt.Errorf("%s in namespace %s cannot be read: %w", framework.DisplayName(one.Kind, one.Name), one.Namespace, result.err))
	}
	return result.stored
}

type decoded struct {
	stored *release
	err    error
}

func decodeObject(object framework.Object) (result decoded) {
	var stored []byte
	switch object := object.(type) {
	case *corev1.Secret:
		stored = object.Data["release"]
	case *corev1.ConfigMap:
		stored = []byte(object.Data["release"])
	}
	result.stored, result.err = decode(stored)
	return result
}

// byDeployedThenNumber puts the deployed revision above any that failed or is pending, and a later one above an earlier.
func byDeployedThenNumber(a, b framework.Object) int {
	deployed := func(revision framework.Object) int {
		if revision.GetLabels()["status"] == "deployed" {
			return 1
		}
		return 0
	}
	return cmp.Or(cmp.Compare(deployed(a), deployed(b)), byNumber(a, b))
}

func byNumber(a, b framework.Object) int {
	first, _ := strconv.Atoi(a.GetLabels()["version"])
	second, _ := strconv.Atoi(b.GetLabels()["version"])
	return cmp.Compare(first, second)
}
