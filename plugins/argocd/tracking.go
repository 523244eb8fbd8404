package argocd

import (
	"cmp"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/helmrelease"
)

const (
	trackingAnnotation = "argocd.argoproj.io/tracking-id"
	// Charts set the default label too. Only Argo CD sets the one that its manual recommends.
	defaultLabel     = "app.kubernetes.io/instance"
	recommendedLabel = "argocd.argoproj.io/instance"
	usualNamespace   = "argocd"
)

// tracked is an object with the Application that it names.
type tracked struct {
	object framework.Object
	// namespace is "" for Argo CD's own. name is "" if only a field manager shows that Argo CD deploys the object.
	namespace, name string
}

// parseInstance splits an instance name, which is <namespace>_<name> outside the namespace of Argo CD.
func parseInstance(instance string) tracked {
	if namespace, name, qualified := strings.Cut(instance, "_"); qualified {
		return tracked{namespace: namespace, name: name}
	}
	return tracked{name: instance}
}

// trackedByID discards an id that names another object, from which it was copied.
func trackedByID(object metav1.Object, kind schema.GroupKind) (t tracked, found bool) {
	id, annotated := object.GetAnnotations()[trackingAnnotation]
	if !annotated {
		return tracked{}, false
	}
	instance, own := strings.CutSuffix(id, fmt.Sprintf(":%s/%s:%s/%s", kind.Group, kind.Kind, object.GetNamespace(), object.GetName()))
	return parseInstance(instance), own && instance != ""
}

func find(s *framework.Snapshot, object framework.Object) deploytool.Deployer {
	t, found := trackedByID(object, framework.KindOf(object))
	if !found {
		t, found = trackedByLabel(s, object)
	}
	if !found {
		return nil
	}
	t.object = object
	return t
}

func trackedByLabel(s *framework.Snapshot, object framework.Object) (t tracked, found bool) {
	labels := object.GetLabels()
	synced := deploytool.LastWrite(object, isArgoCD) != nil
	if framework.KindOf(object) == applicationKind {
		// argocd-application-controller writes the status of every Application, so only the sync's manager is a sign
		// here.
		synced = deploytool.LastWrite(object, func(manager string) bool { return manager == syncManager }) != nil
	}
	switch {
	case labels[recommendedLabel] != "":
		return parseInstance(labels[recommendedLabel]), true
	case !synced && (labels[defaultLabel] == "" || helmrelease.Of(object) != nil):
		return tracked{}, false
	}
	if t = parseInstance(labels[defaultLabel]); t.name != "" {
		if apps, _ := applications(s, t.anywhere()); t.pick(apps, object, true) != nil {
			return t, true
		}
	}
	if !synced {
		return tracked{}, false
	}
	// The label's key is a setting, so any label will do whose Application lists the object.
	apps, read := applications(s, framework.Query{Kind: applicationKind, Optional: true})
	for _, value := range labels {
		if t = parseInstance(value); t.pick(apps, object, true) != nil {
			return t, true
		}
	}
	if t = parseInstance(labels[defaultLabel]); read.Known() && len(apps[t.name]) > 0 {
		return tracked{}, false
	}
	return t, true
}

// applications runs a query, and indexes the Applications by name.
func applications(s *framework.Snapshot, q framework.Query) (map[string][]*application, framework.Read) {
	type index struct {
		byName map[string][]*application
		read   framework.Read
	}
	all := framework.Memo(s, q, func() index {
		objects, read := s.Objects(q)
		byName := map[string][]*application{}
		for _, object := range objects {
			if shared := framework.As[application](s, object); shared != nil {
				app := *shared
				app.Object = object
				byName[app.Name] = append(byName[app.Name], &app)
			}
		}
		return index{byName, read}
	})
	return all.byName, all.read
}

// pick chooses the object's Application among those of the same name. One that deploys to another cluster must list the
// object in its status, and with mustList every one must.
func (t tracked) pick(apps map[string][]*application, object framework.Object, mustList bool) *application {
	var unlisted *application
	for _, app := range apps[t.name] {
		if app.Namespace != cmp.Or(t.namespace, app.Status.ControllerNamespace, app.Namespace) {
			continue
		}
		if _, listed := app.statusOf(object); listed {
			return app
		}
		if !mustList && (app.local() || len(app.Status.Resources) == 0) {
			unlisted = app
		}
	}
	return unlisted
}

// anywhere looks for the Application in all namespaces.
func (t tracked) anywhere() framework.Query {
	name := fields.OneTermEqualSelector("metadata.name", t.name)
	return framework.Query{Kind: applicationKind, Fields: name.String(), Optional: true}
}

// application returns nil for one that cannot be read, or lives in another cluster.
func (t tracked) application(s *framework.Snapshot, required bool) (*application, framework.Read) {
	if t.name == "" {
		_, read := applications(s, framework.Query{Kind: applicationKind, Optional: !required})
		return nil, read
	}
	one := framework.Query{Kind: applicationKind, Namespace: cmp.Or(t.namespace, usualNamespace), Name: t.name, Optional: !required}
	if t.namespace != "" {
		apps, read := applications(s, one)
		return t.pick(apps, t.object, false), read
	}
	// Nothing says where Argo CD is installed. A user who may not look everywhere may still read the usual place.
	apps, read := applications(s, t.anywhere())
	if read.Known() || read.State == framework.Pending {
		return t.pick(apps, t.object, false), read
	}
	apps, usual := applications(s, one)
	if app := t.pick(apps, t.object, false); app != nil || !usual.Known() {
		return app, usual
	}
	if required {
		s.Require(t.anywhere())
	}
	return nil, read
}
