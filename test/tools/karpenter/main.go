// Command karpenter runs Karpenter's controllers with its KWOK provider. Upstream's own program
// serves metrics and health on every interface, and this one listens nowhere.
package main

import (
	"context"
	"errors"
	"log"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
	kwok "sigs.k8s.io/karpenter/kwok/cloudprovider"
	karpenter "sigs.k8s.io/karpenter/pkg/apis/v1"
	"sigs.k8s.io/karpenter/pkg/controllers"
	"sigs.k8s.io/karpenter/pkg/controllers/nodeoverlay"
	"sigs.k8s.io/karpenter/pkg/controllers/state"
	"sigs.k8s.io/karpenter/pkg/events"
	"sigs.k8s.io/karpenter/pkg/operator/injection"
	"sigs.k8s.io/karpenter/pkg/operator/options"
)

func main() {
	ctrl.SetLogger(zap.New())
	if err := run(injection.WithOptionsOrDie(context.Background(), options.Injectables...)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{
		Metrics: server.Options{BindAddress: "0"}, BaseContext: func() context.Context { return ctx },
	})
	if err != nil {
		return err
	}
	types, err := kwok.ConstructInstanceTypes(ctx)
	if err = errors.Join(err, addIndexes(ctx, manager)); err != nil {
		return err
	}
	api, now := manager.GetClient(), clock.RealClock{}
	provider := kwok.NewCloudProvider(ctx, api, types)
	recorder := events.NewRecorder(manager.GetEventRecorderFor("karpenter")) //nolint:staticcheck // Karpenter takes no other.
	cluster, overlays := state.NewCluster(now, api, provider), nodeoverlay.NewInstanceTypeStore()
	for _, controller := range controllers.NewControllers(ctx, manager, now, api, recorder, provider, provider, cluster, overlays) {
		if err := controller.Register(ctx, manager); err != nil {
			return err
		}
	}
	return manager.Start(ctx)
}

// addIndexes adds the fields by which the controllers list objects.
func addIndexes(ctx context.Context, manager ctrl.Manager) error {
	return errors.Join(
		index(ctx, manager, &corev1.Pod{}, "spec.nodeName", func(pod *corev1.Pod) string { return pod.Spec.NodeName }),
		index(ctx, manager, &corev1.Node{}, "spec.providerID", func(node *corev1.Node) string { return node.Spec.ProviderID }),
		index(ctx, manager, &storagev1.VolumeAttachment{}, "spec.nodeName", func(a *storagev1.VolumeAttachment) string { return a.Spec.NodeName }),
		index(ctx, manager, &karpenter.NodeClaim{}, "status.providerID", func(claim *karpenter.NodeClaim) string { return claim.Status.ProviderID }),
		indexClass(ctx, manager, &karpenter.NodeClaim{}, "spec", func(claim *karpenter.NodeClaim) *karpenter.NodeClassReference {
			return claim.Spec.NodeClassRef
		}),
		indexClass(ctx, manager, &karpenter.NodePool{}, "spec.template.spec", func(pool *karpenter.NodePool) *karpenter.NodeClassReference {
			return pool.Spec.Template.Spec.NodeClassRef
		}),
	)
}

func index[T client.Object](ctx context.Context, manager ctrl.Manager, kind T, path string, value func(T) string) error {
	return manager.GetFieldIndexer().IndexField(ctx, kind, path, func(object client.Object) []string {
		typed, _ := object.(T)
		return []string{value(typed)}
	})
}

func indexClass[T client.Object](ctx context.Context, manager ctrl.Manager, kind T, path string, class func(T) *karpenter.NodeClassReference) error {
	return errors.Join(
		index(ctx, manager, kind, path+".nodeClassRef.group", func(object T) string { return class(object).Group }),
		index(ctx, manager, kind, path+".nodeClassRef.kind", func(object T) string { return class(object).Kind }),
		index(ctx, manager, kind, path+".nodeClassRef.name", func(object T) string { return class(object).Name }),
	)
}
