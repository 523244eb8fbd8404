// Command helm-drift corrects the drift of a release once, with the package that Flux's helm-controller decides it by.
// The controller itself cannot be had as a Go module.
//
// Its argument is a HelmRelease's spec.driftDetection.ignore as JSON, and its input the release's manifest.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	"github.com/fluxcd/pkg/ssa/jsondiff"
	"github.com/fluxcd/pkg/ssa/utils"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const manager = "helm-controller"

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: helm-drift RULES <MANIFEST")
	}
	if err := run(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, rulesJSON string) error {
	ignore, err := parseRules(rulesJSON)
	if err != nil {
		return err
	}
	objects, err := utils.ReadObjects(os.Stdin)
	if err != nil {
		return err
	}
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		return err
	}
	cluster, err := client.New(config, client.Options{})
	if err != nil {
		return err
	}
	exempt := jsondiff.ExclusionSelector{"helm.toolkit.fluxcd.io/driftDetection": "disabled"}
	diffs, err := jsondiff.UnstructuredList(ctx, cluster, objects, jsondiff.FieldOwner(manager), exempt, jsondiff.Rationalize(true), ignore)
	if err != nil {
		return err
	}
	for _, diff := range diffs {
		if diff.Type != jsondiff.DiffTypeUpdate {
			continue
		}
		patch, err := json.Marshal(diff.Patch)
		if err != nil {
			return err
		}
		if err := cluster.Patch(ctx, diff.DesiredObject, client.RawPatch(types.JSONPatchType, patch), client.FieldOwner(manager)); err != nil {
			return err
		}
	}
	return nil
}

func parseRules(text string) (jsondiff.IgnoreRules, error) {
	var written []struct {
		Paths  []string
		Target *jsondiff.Selector
	}
	err := json.Unmarshal([]byte(text), &written)
	var rules jsondiff.IgnoreRules
	for _, rule := range written {
		rules = append(rules, jsondiff.IgnoreRule{Paths: rule.Paths, Selector: rule.Target})
	}
	return rules, err
}
