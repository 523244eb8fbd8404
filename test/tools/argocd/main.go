// Command argocd runs Argo CD's own Application and ApplicationSet controllers for the namespace that is its argument, against $KUBECONFIG.
//
// Two services around the controller are left out. A cache in memory takes the place of Redis, and a folder that of
// the repository server: an Application's spec.source.path names a file of JSON objects, whose digest is the revision.
// ApplicationSets have the list generator, and are reconciled only where $APPLICATION_SETS is set.
package main

import (
	"bytes"
	"context"
	"crypto/sha1" //nolint:gosec // A revision has to look like a Git commit.
	"encoding/json"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/argoproj/argo-cd/v3/controller"
	"github.com/argoproj/argo-cd/v3/controller/sharding"
	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v3/pkg/client/clientset/versioned"
	"github.com/argoproj/argo-cd/v3/pkg/ratelimiter"
	"github.com/argoproj/argo-cd/v3/reposerver/apiclient"
	"github.com/argoproj/argo-cd/v3/util/argo"
	"github.com/argoproj/argo-cd/v3/util/argo/normalizers"
	"github.com/argoproj/argo-cd/v3/util/cache"
	"github.com/argoproj/argo-cd/v3/util/cache/appstate"
	argoio "github.com/argoproj/argo-cd/v3/util/io"
	"github.com/argoproj/argo-cd/v3/util/kube"
	"github.com/argoproj/argo-cd/v3/util/settings"
	"google.golang.org/grpc"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/clientcmd"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: argocd NAMESPACE")
	}
	if err := run(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, namespace string) error {
	// This makes the destination https://kubernetes.default.svc mean $KUBECONFIG.
	if err := os.Setenv(v1alpha1.EnvVarFakeInClusterConfig, "true"); err != nil {
		return err
	}
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		return err
	}
	config.QPS = -1
	client := kubernetes.NewForConfigOrDie(config)
	manager := settings.NewSettingsManager(ctx, client, namespace)
	shards, err := sharding.GetClusterSharding(client, manager, "legacy", false)
	if err != nil {
		return err
	}
	const resync, selfHealPause, parallelism = time.Hour, time.Millisecond, 4
	applications, err := controller.NewApplicationController(namespace, manager, client, versioned.NewForConfigOrDie(config), folder{}, nil,
		appstate.NewCache(cache.NewCache(cache.NewInMemoryCache(time.Hour)), time.Hour), kube.NewKubectl(),
		resync, 0, 0, selfHealPause, nil, 0, 0, 0, 0, 0, nil, nil, nil, parallelism, false, shards, nil,
		ratelimiter.GetDefaultAppRateLimiterConfig(), false, false, normalizers.IgnoreNormalizerOpts{}, nil, false)
	if err != nil {
		return err
	}
	if os.Getenv("APPLICATION_SETS") != "" {
		go func() { log.Fatal(runApplicationSets(ctx, config, client, manager, namespace)) }()
	}
	applications.GetMetricsServer().Addr = "127.0.0.1:0"
	applications.Run(ctx, 1, 1)
	return nil
}

// folder is the repository server. The controller calls no other method of it.
type folder struct {
	apiclient.RepoServerServiceClient
}

func (f folder) NewRepoServerClient() (argoio.Closer, apiclient.RepoServerServiceClient, error) {
	return argoio.NopCloser, f, nil
}

func (folder) GenerateManifest(_ context.Context, q *apiclient.ManifestRequest, _ ...grpc.CallOption) (*apiclient.ManifestResponse, error) {
	text, err := os.ReadFile(q.ApplicationSource.Path)
	if err != nil {
		return nil, err
	}
	response := &apiclient.ManifestResponse{
		Revision:   fmt.Sprintf("%x", sha1.Sum(text)), //nolint:gosec // See the import.
		SourceType: string(v1alpha1.ApplicationSourceTypeDirectory),
	}
	for objects := json.NewDecoder(bytes.NewReader(text)); objects.More(); {
		var object unstructured.Unstructured
		if err := objects.Decode(&object); err != nil {
			return nil, err
		}
		method := v1alpha1.TrackingMethod(q.TrackingMethod)
		if err := argo.NewResourceTracking().SetAppInstance(&object, q.AppLabelKey, q.AppName, q.Namespace, method, q.InstallationID); err != nil {
			return nil, err
		}
		manifest, err := object.MarshalJSON()
		if err != nil {
			return nil, err
		}
		response.Manifests = append(response.Manifests, string(manifest))
	}
	return response, nil
}
