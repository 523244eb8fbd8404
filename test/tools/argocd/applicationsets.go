package main

import (
	"context"
	"errors"

	"github.com/argoproj/argo-cd/v3/applicationset/controllers"
	"github.com/argoproj/argo-cd/v3/applicationset/generators"
	"github.com/argoproj/argo-cd/v3/applicationset/metrics"
	"github.com/argoproj/argo-cd/v3/applicationset/utils"
	"github.com/argoproj/argo-cd/v3/pkg/apis/application/v1alpha1"
	"github.com/argoproj/argo-cd/v3/util/db"
	"github.com/argoproj/argo-cd/v3/util/settings"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

func runApplicationSets(ctx context.Context, config *rest.Config, client kubernetes.Interface, argo *settings.SettingsManager, namespace string) error {
	kinds := runtime.NewScheme()
	if err := errors.Join(scheme.AddToScheme(kinds), v1alpha1.AddToScheme(kinds)); err != nil {
		return err
	}
	config = rest.CopyConfig(config)
	config.UserAgent = "argocd-applicationset-controller"
	runner, err := manager.New(config, manager.Options{
		Scheme: kinds, Metrics: server.Options{BindAddress: "0"},
		Cache: cache.Options{DefaultNamespaces: map[string]cache.Config{namespace: {}}},
	})
	if err != nil {
		return err
	}
	counters := metrics.NewApplicationsetMetrics(utils.NewAppsetLister(runner.GetClient()), nil, func(*v1alpha1.ApplicationSet) bool { return true })
	reconciler := &controllers.ApplicationSetReconciler{
		Client: runner.GetClient(), Scheme: kinds, Recorder: runner.GetEventRecorderFor("applicationset-controller"),
		Generators: map[string]generators.Generator{"List": generators.NewListGenerator()}, Renderer: &utils.Render{},
		Policy: v1alpha1.ApplicationsSyncPolicySync, EnablePolicyOverride: true, Metrics: &counters,
		KubeClientset: client, ArgoDB: db.NewDB(namespace, argo, client), ArgoCDNamespace: namespace, ApplicationSetNamespaces: []string{namespace},
	}
	if err := reconciler.SetupWithManager(runner, false, 1); err != nil {
		return err
	}
	return runner.Start(ctx)
}
