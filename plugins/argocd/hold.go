package argocd

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/framework"
	"github.com/kubectl-styrmin/kubectl-styrmin/plugins/internal/deploytool"
)

var applicationSetKind = schema.GroupKind{Group: "argoproj.io", Kind: "ApplicationSet"}

// ignoreDifferences needs both entries: the rule stops the drift, and the option makes a sync keep the live value.
var ignoreDifferences = &deploytool.Switch{
	Name: "ignoreDifferences", Kind: applicationKind, Echoes: true, Seen: hasCompared,
	Entries: func(field deploytool.Exempted) []deploytool.Entry {
		rule := field.Selector(func(name string) string { return name })
		rule["jsonPointers"] = []any{field.Pointer}
		return []deploytool.Entry{
			{Path: []string{"spec", "ignoreDifferences"}, Value: rule},
			{Path: []string{"spec", "syncPolicy", "syncOptions"}, Value: respectOption},
		}
	},
}

// ignoreApplicationDifferences names one Application. The template is never edited, since all of them share it.
var ignoreApplicationDifferences = &deploytool.Switch{
	Name: "ignoreApplicationDifferences", Kind: applicationSetKind, Echoes: true,
	Entries: func(field deploytool.Exempted) []deploytool.Entry {
		rule := map[string]any{"name": field.Name, "jsonPointers": []any{field.Pointer}}
		return []deploytool.Entry{{Path: []string{"spec", "ignoreApplicationDifferences"}, Value: rule}}
	},
}

// hasCompared says that the controller has compared with the present ignore rules, and that no sync is running, since
// that would use the sync options that it started with.
func hasCompared(app map[string]any) bool {
	last, attended := framework.ValueAt(app, "status", "sync", "comparedTo")
	skip, _ := framework.ValueAt(app, "metadata", "annotations", skipAnnotation)
	if skipped, _ := strconv.ParseBool(fmt.Sprint(skip)); skipped || !attended {
		return true
	}
	wanted, _ := framework.ValueAt(app, "spec", "ignoreDifferences")
	used, _ := framework.ValueAt(last, "ignoreDifferences")
	wantedRules, _ := wanted.([]any)
	usedRules, _ := used.([]any)
	if app["operation"] != nil || len(wantedRules) != len(usedRules) {
		return false
	}
	// Compare only the last rule, which is ours. The controller drops empty keys, which other rules may have.
	n := len(wantedRules)
	return n == 0 || reflect.DeepEqual(wantedRules[n-1], usedRules[n-1])
}

func (t tracked) Own(s *framework.Snapshot) (framework.Object, framework.Read) {
	app, read := t.application(s, false)
	if app == nil {
		return nil, read
	}
	return app.Object, read
}

func (t tracked) Overwrites(s *framework.Snapshot) bool { return t.replaces(s, deploytool.Field{}) }

func (t tracked) Ways(s *framework.Snapshot, path []string) []deploytool.Way {
	name := t.Identity().Name
	app, read := t.application(s, false)
	if app == nil {
		return []deploytool.Way{{Switch: ignoreDifferences, Err: deploytool.Unreachable(name, applicationKind, read)}}
	}
	way := deploytool.Way{Switch: ignoreDifferences, Object: app.Object}
	held := framework.RefOf(t.object).Display
	if i := slices.IndexFunc(path, isIndex); i >= 0 {
		way.Blocks = fmt.Sprintf("a sync by %s keeps the whole of %s in %s, so changes to that list wait for the end of the hold",
			name, strings.Join(path[:i], "."), held)
	}
	rules, _ := systemRules(s, cmp.Or(app.Status.ControllerNamespace, app.Namespace), false)
	if !app.hasOption(respectOption) && len(rules)+len(app.Spec.IgnoreDifferences) > 0 {
		way.Note = fmt.Sprintf("during the hold, a sync by %s also keeps the live values of the other fields that it ignores", name)
	}
	return []deploytool.Way{way}
}

func isIndex(step string) bool {
	_, err := strconv.Atoi(step)
	return err == nil
}

// applicationSet is the set that generated an Application.
type applicationSet struct{ namespace, name string }

func generator(object framework.Object) deploytool.Exempter {
	owner := metav1.GetControllerOfNoCopy(object)
	if owner == nil || owner.Kind != applicationSetKind.Kind || framework.KindOf(object) != applicationKind {
		return nil
	}
	return applicationSet{object.GetNamespace(), owner.Name}
}

func (a applicationSet) Identity() deploytool.Identity {
	return deploytool.Identity{Name: "ApplicationSet " + a.name}
}

func (a applicationSet) Own(s *framework.Snapshot) (framework.Object, framework.Read) {
	sets, read := s.Objects(framework.Query{Kind: applicationSetKind, Namespace: a.namespace, Name: a.name, Optional: true})
	if len(sets) == 0 {
		return nil, read
	}
	return sets[0], read
}

// Overwrites is true of the whole spec, and of all annotations.
func (applicationSet) Overwrites(*framework.Snapshot) bool { return true }

func (a applicationSet) Ways(s *framework.Snapshot, _ []string) []deploytool.Way {
	way := deploytool.Way{Switch: ignoreApplicationDifferences}
	var read framework.Read
	if way.Object, read = a.Own(s); way.Object == nil {
		way.Err = deploytool.Unreachable(a.Identity().Name, applicationSetKind, read)
	}
	return []deploytool.Way{way}
}
