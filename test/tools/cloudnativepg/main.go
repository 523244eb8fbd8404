// Command cloudnativepg runs the parts of CloudNativePG that need no pod: the webhooks of a Cluster, and the
// guard with which each reconciliation begins. The whole operator listens on every interface, and dials pods.
package main

import (
	"context"
	"flag"
	"log"

	apiv1 "github.com/cloudnative-pg/cloudnative-pg/api/v1"
	"github.com/cloudnative-pg/cloudnative-pg/internal/scheme"
	"github.com/cloudnative-pg/cloudnative-pg/internal/webhook/guard"
	webhookv1 "github.com/cloudnative-pg/cloudnative-pg/internal/webhook/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
)

func main() {
	namespace := flag.String("namespace", "", "the namespace whose clusters are guarded")
	certs := flag.String("cert-dir", "", "the folder of tls.crt and tls.key")
	port := flag.Int("port", 0, "the webhooks' port on loopback")
	flag.Parse()
	if err := run(*namespace, *certs, *port); err != nil {
		log.Fatal(err)
	}
}

func run(namespace, certs string, port int) error {
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{
		Scheme:        scheme.BuildWithAllKnownScheme(),
		Metrics:       metrics.Options{BindAddress: "0"},
		Cache:         cache.Options{DefaultNamespaces: map[string]cache.Config{namespace: {}}},
		WebhookServer: webhook.NewServer(webhook.Options{Host: "127.0.0.1", Port: port, CertDir: certs}),
	})
	if err != nil {
		return err
	}
	if err := webhookv1.SetupClusterWebhookWithManager(manager); err != nil {
		return err
	}
	admission, objects := webhookv1.NewClusterAdmissionGuard(), manager.GetClient()
	admit := func(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
		cluster := &apiv1.Cluster{}
		if err := objects.Get(ctx, request.NamespacedName, cluster); err != nil {
			return ctrl.Result{}, client.IgnoreNotFound(err)
		}
		return admission.EnsureResourceIsAdmitted(ctx, guard.AdmissionParams[*apiv1.Cluster]{Object: cluster, Client: objects, ApplyChanges: true})
	}
	if err := ctrl.NewControllerManagedBy(manager).For(&apiv1.Cluster{}).Complete(reconcile.Func(admit)); err != nil {
		return err
	}
	return manager.Start(ctrl.SetupSignalHandler())
}
