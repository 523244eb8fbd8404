// Package metrics serves metrics.k8s.io on loopback, so that the real HPA controller has something to act on.
package metrics

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
)

const (
	groupVersion = "metrics.k8s.io/v1beta1"
	root         = "/apis/" + groupVersion
	serviceName  = "testbed-metrics"
	startTimeout = 3 * time.Minute
)

// Server is a running metrics API. Pods have no metrics until SetLoad gives them some.
type Server struct {
	client kubernetes.Interface
	server *httptest.Server
	// loads holds millicores by workload.
	loads sync.Map
}

type workload struct{ namespace, selector string }

// Start serves the API and registers it with a control plane on this machine.
// Close it only after the control plane: an API that does not answer makes discovery fail.
func Start(ctx context.Context, config *rest.Config) (*Server, error) {
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	s := &Server{client: client}
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+root, serveDiscovery)
	mux.HandleFunc("GET "+root+"/namespaces/{namespace}/pods", s.servePods)
	s.server = httptest.NewUnstartedServer(mux)
	s.server.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.server.StartTLS()
	if err := s.register(ctx); err != nil {
		s.Close()
		return nil, fmt.Errorf("registering %s: %w", groupVersion, err)
	}
	return s, nil
}

// Close stops the server.
func (s *Server) Close() { s.server.Close() }

// SetLoad sets the CPU that the pods of a selector, such as "app=web", use together.
// They share it evenly, so an HPA settles at the load divided by what it wants a pod to use.
func (s *Server) SetLoad(namespace, selector string, millicores int64) {
	s.loads.Store(workload{namespace, selector}, millicores)
}

func (s *Server) register(ctx context.Context) error {
	address, isTCP := s.server.Listener.Addr().(*net.TCPAddr)
	if !isTCP {
		return errors.New("the server has no TCP address")
	}
	service := &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Name: serviceName},
		Spec:       corev1.ServiceSpec{Type: corev1.ServiceTypeExternalName, ExternalName: address.IP.String()},
	}
	if _, err := s.client.CoreV1().Services(metav1.NamespaceSystem).Create(ctx, service, metav1.CreateOptions{}); err != nil {
		return err
	}
	apiService := fmt.Appendf(nil, `{"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService",
		"metadata": {"name": "v1beta1.metrics.k8s.io"},
		"spec": {"group": "metrics.k8s.io", "version": "v1beta1", "groupPriorityMinimum": 100, "versionPriority": 100,
			"insecureSkipTLSVerify": true, "service": {"namespace": %q, "name": %q, "port": %d}}}`,
		metav1.NamespaceSystem, serviceName, address.Port)
	discovery := s.client.Discovery()
	if err := discovery.RESTClient().Post().AbsPath("/apis/apiregistration.k8s.io/v1/apiservices").Body(apiService).Do(ctx).Error(); err != nil {
		return err
	}
	return wait.PollUntilContextTimeout(ctx, 200*time.Millisecond, startTimeout, true, func(ctx context.Context) (bool, error) {
		_, lists, err := discovery.ServerGroupsAndResources()
		listed := slices.ContainsFunc(lists, func(list *metav1.APIResourceList) bool { return list.GroupVersion == groupVersion })
		return err == nil && listed && discovery.RESTClient().Get().AbsPath(root).Do(ctx).Error() == nil, nil
	})
}

func serveDiscovery(w http.ResponseWriter, _ *http.Request) {
	reply(w, metav1.APIResourceList{
		TypeMeta:     metav1.TypeMeta{APIVersion: "v1", Kind: "APIResourceList"},
		GroupVersion: groupVersion,
		APIResources: []metav1.APIResource{{Name: "pods", Namespaced: true, Kind: "PodMetrics", Verbs: []string{"list"}}},
	})
}

type podMetricsList struct {
	metav1.TypeMeta `json:",inline"`
	Items           []podMetrics `json:"items"`
}

type podMetrics struct {
	Metadata   metav1.ObjectMeta  `json:"metadata"`
	Timestamp  metav1.Time        `json:"timestamp"`
	Window     metav1.Duration    `json:"window"`
	Containers []containerMetrics `json:"containers"`
}

type containerMetrics struct {
	Name  string              `json:"name"`
	Usage corev1.ResourceList `json:"usage"`
}

func (s *Server) servePods(w http.ResponseWriter, r *http.Request) {
	list := podMetricsList{TypeMeta: metav1.TypeMeta{APIVersion: groupVersion, Kind: "PodMetricsList"}}
	wanted := workload{r.PathValue("namespace"), r.URL.Query().Get("labelSelector")}
	stored, _ := s.loads.Load(wanted)
	if load, set := stored.(int64); set {
		pods, err := s.client.CoreV1().Pods(wanted.namespace).List(r.Context(), metav1.ListOptions{LabelSelector: wanted.selector})
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		list.Items = share(load, pods.Items)
	}
	reply(w, list)
}

// share spreads a load over the first containers of the pods that are not being deleted.
func share(millicores int64, pods []corev1.Pod) []podMetrics {
	pods = slices.DeleteFunc(pods, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
	var items []podMetrics
	for _, pod := range pods {
		usage := corev1.ResourceList{corev1.ResourceCPU: *resource.NewMilliQuantity(millicores/int64(len(pods)), resource.DecimalSI)}
		items = append(items, podMetrics{
			Metadata:   metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name},
			Timestamp:  metav1.Now(),
			Containers: []containerMetrics{{Name: pod.Spec.Containers[0].Name, Usage: usage}},
		})
	}
	return items
}

func reply(w http.ResponseWriter, body any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // a client that has gone needs no answer
}
