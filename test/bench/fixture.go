package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"strings"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/testbed"
)

const (
	deploymentsPerHPA  = 4
	deploymentsPerNode = 20
)

// size is the shape of a cluster. Deployments fill one namespace after the other.
type size struct{ deployments, namespaces int }

func (s size) nodes() int { return s.deployments/deploymentsPerNode + 1 }

func (s size) namespaceOf(deployment int) string {
	return namespaceName(deployment * s.namespaces / s.deployments)
}

func namespaceName(i int) string  { return fmt.Sprintf("bench-%02d", i) }
func deploymentName(i int) string { return fmt.Sprintf("app-%05d", i) }
func nodeName(i int) string       { return fmt.Sprintf("worker-%04d", i) }

// load fills a control plane that has no controllers with copies of the seed. They go straight into etcd, which
// takes seconds where the controllers would take an hour.
func load(ctx context.Context, plane *testbed.ControlPlane, seed *seed, size size) error {
	core := kubernetes.NewForConfigOrDie(plane.Config).CoreV1()
	for i := range size.namespaces {
		if _, err := core.Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespaceName(i)}}, metav1.CreateOptions{}); err != nil {
			return err
		}
		// A controller would make this account. Admission waits for it before it lets a pod in.
		account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "default"}}
		if _, err := core.ServiceAccounts(namespaceName(i)).Create(ctx, account, metav1.CreateOptions{}); err != nil {
			return err
		}
	}
	if err := testbed.InstallCRDs(ctx, plane.Kubeconfig); err != nil {
		return err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(4)
	for i := range size.nodes() {
		group.Go(func() error {
			return storeCopies(groupCtx, plane.EtcdURL, []record{{"minions", seed.node}}, "", seed.node.Name, nodeName(i))
		})
	}
	for i := range size.deployments {
		group.Go(func() error {
			return storeCopies(groupCtx, plane.EtcdURL, seed.workload(i%deploymentsPerHPA == 0), size.namespaceOf(i),
				seedName, deploymentName(i), seed.node.Name, nodeName(i%size.nodes()))
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	// A new API server has every object in its cache before it answers, and no backlog of events.
	return plane.RestartAPIServer(ctx)
}

type object interface {
	metav1.Object
	runtime.Object
}

// record is an object and its folder in etcd.
type record struct {
	folder string
	object object
}

func (s *seed) workload(withHPA bool) []record {
	records := []record{{"deployments", s.deployment}}
	for i := range s.replicaSets {
		records = append(records, record{"replicasets", &s.replicaSets[i]})
	}
	for i := range s.pods {
		records = append(records, record{"pods", &s.pods[i]})
	}
	if withHPA {
		records = append(records, record{"horizontalpodautoscalers", s.hpa})
	}
	return records
}

type etcdOperation struct {
	Put etcdPut `json:"requestPut"`
}

type etcdPut struct {
	Key   []byte `json:"key"`
	Value []byte `json:"value"`
}

// storeCopies stores the records under new UIDs, with each pair of renames applied wherever the old text occurs.
func storeCopies(ctx context.Context, etcdURL string, records []record, namespace string, renames ...string) error {
	for _, r := range records {
		renames = append(renames, string(r.object.GetUID()), string(uuid.NewUUID()))
	}
	replacer := strings.NewReplacer(renames...)
	var operations []etcdOperation
	for _, r := range records {
		renamed, err := rename(r.object, replacer)
		if err != nil {
			return err
		}
		renamed.SetNamespace(namespace)
		renamed.SetResourceVersion("")
		value, err := runtime.Encode(protobuf.NewSerializer(scheme.Scheme, scheme.Scheme), renamed)
		if err != nil {
			return err
		}
		key := path.Join("/registry", r.folder, namespace, renamed.GetName())
		operations = append(operations, etcdOperation{etcdPut{Key: []byte(key), Value: value}})
	}
	return commit(ctx, etcdURL, operations)
}

func rename(original object, replacer *strings.Replacer) (object, error) {
	kinds, _, errKinds := scheme.Scheme.ObjectKinds(original)
	text, errText := json.Marshal(original)
	if err := errors.Join(errKinds, errText); err != nil {
		return nil, err
	}
	renamed, err := scheme.Scheme.New(kinds[0])
	if err != nil {
		return nil, err
	}
	renamed.GetObjectKind().SetGroupVersionKind(kinds[0])
	return renamed.(object), json.Unmarshal([]byte(replacer.Replace(string(text))), renamed)
}

// commit sends one transaction to etcd's JSON gateway.
func commit(ctx context.Context, etcdURL string, operations []etcdOperation) error {
	body, err := json.Marshal(map[string][]etcdOperation{"success": operations})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, etcdURL+"/v3/kv/txn", bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := etcdClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("etcd: %s: %s", response.Status, answer)
	}
	return err
}

var etcdClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 8}}
