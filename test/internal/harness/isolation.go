package harness

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
)

// namespacePrefix starts the name of every test's namespace, and of the cluster-wide objects that only that test uses.
const namespacePrefix = "test-"

var (
	definitions = schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}
	apiServices = schema.GroupVersionResource{Group: "apiregistration.k8s.io", Version: "v1", Resource: "apiservices"}

	// sharedResources are the cluster-wide kinds whose objects can alter another test's result.
	sharedResources = []schema.GroupVersionResource{
		definitions,
		apiServices,
		{Group: "admissionregistration.k8s.io", Version: "v1", Resource: "mutatingwebhookconfigurations"},
		{Group: "admissionregistration.k8s.io", Version: "v1", Resource: "validatingwebhookconfigurations"},
		{Group: "node.k8s.io", Version: "v1", Resource: "runtimeclasses"},
		{Group: "scheduling.k8s.io", Version: "v1", Resource: "priorityclasses"},
		{Group: "storage.k8s.io", Version: "v1", Resource: "storageclasses"},
		{Version: "v1", Resource: "nodes"},
	}

	// turn is held for writing by a test that is Alone, and for reading by every other.
	turn sync.RWMutex
)

// sharedObject names one object of sharedResources.
type sharedObject struct {
	resource schema.GroupVersionResource
	name     string
}

func (o sharedObject) String() string { return o.resource.Resource + "/" + o.name }

// private says that the object is named after a test, which keeps it from the others by a taint or a selector.
// Nothing keeps an API out of the others' discovery.
func (o sharedObject) private() bool {
	return o.resource != definitions && o.resource != apiServices && strings.Contains(o.name, namespacePrefix)
}

// beside prepares a test that runs beside others. It fails if a shared object comes, changes or goes meanwhile.
func (h *H) beside() {
	turn.RLock()
	h.Cleanup(turn.RUnlock)
	for _, resource := range sharedResources {
		h.forbidChanges(resource)
	}
}

func (h *H) forbidChanges(resource schema.GroupVersionResource) {
	client := metadata.NewForConfigOrDie(h.Config).Resource(resource)
	list, err := client.List(h.Context(), metav1.ListOptions{})
	h.Must(err)
	generations := map[string]int64{}
	for _, item := range list.Items {
		generations[item.Name] = item.Generation
	}
	watcher, err := client.Watch(h.Context(), metav1.ListOptions{ResourceVersion: list.ResourceVersion})
	h.Must(err)
	var watching sync.WaitGroup
	h.Cleanup(watching.Wait) // the end of the test's context ends the watch
	watching.Go(func() {
		for event := range watcher.ResultChan() {
			item, ok := event.Object.(*metav1.PartialObjectMetadata)
			if !ok || event.Type == watch.Modified && item.Generation == generations[item.Name] {
				continue
			}
			if object := (sharedObject{resource, item.Name}); !object.private() {
				h.Errorf("%s was %s while tests ran in parallel: mark the test that does it harness.Alone",
					object, strings.ToLower(string(event.Type)))
			}
		}
	})
}

// alone prepares a test that has the cluster to itself. It waits until nothing is left of earlier tests.
// Afterwards it deletes the shared objects that the test added, and waits until discovery is as it was.
func (h *H) alone() {
	turn.Lock()
	h.Cleanup(turn.Unlock)
	h.Until(h.namespacesAreGone)
	var before sets.Set[string]
	h.Until(func() (err error) {
		before, err = settledDiscovery(h.Context(), h.Config)
		return err
	})
	objects, err := listShared(h.Context(), h.Config, sharedResources...)
	h.Must(err)
	defined := h.definitionSpecs()
	h.Cleanup(func() {
		h.Until(func() error { return h.restoreShared(objects) })
		for name, spec := range h.definitionSpecs() {
			if !reflect.DeepEqual(spec, defined[name]) {
				h.Errorf("the test left the CRD %s changed", name)
			}
		}
		h.Until(func() error {
			after, err := settledDiscovery(context.Background(), h.Config)
			if err == nil && !after.Equal(before) {
				return fmt.Errorf("the test added or removed %v", sets.List(after.SymmetricDifference(before)))
			}
			return err
		})
	})
}

func (h *H) definitionSpecs() map[string]any {
	list, err := h.Dynamic.Resource(definitions).List(context.Background(), metav1.ListOptions{})
	h.Must(err)
	specs := map[string]any{}
	for _, definition := range list.Items {
		specs[definition.GetName()] = definition.Object["spec"]
	}
	return specs
}

func (h *H) namespacesAreGone() error {
	namespaces, err := h.Client.CoreV1().Namespaces().List(h.Context(), metav1.ListOptions{})
	if err != nil {
		return err
	}
	for _, namespace := range namespaces.Items {
		if namespace.Status.Phase == corev1.NamespaceTerminating {
			return fmt.Errorf("an earlier test's namespace %s remains: %v", namespace.Name, namespace.Status.Conditions)
		}
	}
	return nil
}

// restoreShared deletes the shared objects that are not wanted, and returns an error until just the wanted ones exist.
func (h *H) restoreShared(want sets.Set[sharedObject]) error {
	ctx := context.Background()
	have, err := listShared(ctx, h.Config, sharedResources...)
	if err != nil || have.Equal(want) {
		return err
	}
	client := metadata.NewForConfigOrDie(h.Config)
	for added := range have.Difference(want) {
		if err := client.Resource(added.resource).Delete(ctx, added.name, metav1.DeleteOptions{}); !apierrors.IsNotFound(err) {
			h.Must(err)
		}
	}
	return fmt.Errorf("the test added or removed %v", have.SymmetricDifference(want).UnsortedList())
}

func listShared(ctx context.Context, config *rest.Config, resources ...schema.GroupVersionResource) (sets.Set[sharedObject], error) {
	client, objects := metadata.NewForConfigOrDie(config), sets.New[sharedObject]()
	for _, resource := range resources {
		list, err := client.Resource(resource).List(ctx, metav1.ListOptions{})
		if err != nil {
			return nil, err
		}
		for _, item := range list.Items {
			objects.Insert(sharedObject{resource, item.Name})
		}
	}
	return objects, nil
}

// settledDiscovery returns the served versions and resources, named as their APIServices and CRDs are.
// It fails while discovery lags behind those objects, or an aggregated API does not answer.
func settledDiscovery(ctx context.Context, config *rest.Config) (sets.Set[string], error) {
	_, lists, err := discovery.NewDiscoveryClientForConfigOrDie(config).ServerGroupsAndResources()
	if err != nil {
		return nil, err
	}
	served := sets.New[string]()
	for _, list := range lists {
		version, err := schema.ParseGroupVersion(list.GroupVersion)
		if err != nil {
			return nil, err
		}
		served.Insert(version.Version + "." + version.Group)
		for _, resource := range list.APIResources {
			served.Insert(resource.Name + "." + version.Group)
		}
	}
	declared, err := listShared(ctx, config, definitions, apiServices)
	for object := range declared {
		if !served.Has(object.name) {
			return nil, fmt.Errorf("discovery lacks %s", object)
		}
	}
	return served, err
}

// WaitDiscovery waits until every CRD and APIService is served. A test that is Alone calls it after it has added one.
func (h *H) WaitDiscovery() {
	h.Helper()
	h.Until(func() error {
		_, err := settledDiscovery(h.Context(), h.Config)
		return err
	})
}

// refuseEveryNamespace ends a parallel test whose command would see the objects of the others.
func (h *H) refuseEveryNamespace(args []string) {
	h.Helper()
	if !h.isAlone && (slices.Contains(args, "-A") || slices.Contains(args, "--all-namespaces")) {
		h.Fatal("a command for all namespaces sees the other tests: mark this one harness.Alone")
	}
}
