// Package room holds the plugin's count of what fits against the real scheduler and quota admission.
package room

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/e2e-framework/pkg/envconf"

	"github.com/kubectl-styrmin/kubectl-styrmin/pkg/api"
	"github.com/kubectl-styrmin/kubectl-styrmin/test/internal/harness"
)

var (
	cases = flag.Int("cases", len(twists), "how many cases to generate; the default gives each twist one")
	seed  = flag.Uint64("seed", 1, "the seed of the generator")
)

// What the whole cluster shares. The default classes are why this test has a control plane of its own.
const (
	otherNamespace  = "neighbours"
	storageClass    = "usual"
	defaultPriority = "usual"
	namedPriority   = "named"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m, addSharedObjects)) }

func addSharedObjects(ctx context.Context, config *envconf.Config) (context.Context, error) {
	create := config.Client().Resources().Create
	isDefault := map[string]string{"storageclass.kubernetes.io/is-default-class": "true"}
	return ctx, errors.Join(
		create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: otherNamespace}}),
		create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: otherNamespace, Namespace: otherNamespace}}),
		create(ctx, &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: storageClass, Annotations: isDefault}, Provisioner: "none.example"}),
		create(ctx, &schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: defaultPriority}, GlobalDefault: true}),
		create(ctx, &schedulingv1.PriorityClass{ObjectMeta: metav1.ObjectMeta{Name: namedPriority}}),
	)
}

// result is what was said of one case, and what came true.
type result struct {
	name   string
	twists []string
	// rules are those that the plugin said would bind.
	rules                     []string
	wanted, predicted         int
	created, bound            int
	alarmed, refused, waiting bool
	// triedBrim says that the highest count that fits was tried too, and passed.
	triedBrim bool
}

func (r result) agrees() bool { return r.predicted == r.bound && r.alarmed == (r.bound < r.wanted) }

func TestAgreement(t *testing.T) {
	results := make([]result, *cases)
	t.Run("case", func(t *testing.T) {
		for i := range results {
			t.Run(strconv.Itoa(i), func(t *testing.T) {
				harness.Run(t, func(h *harness.H) { results[i] = stage{h, generate(h, *seed, i)}.play() }, harness.LocalOnly)
			})
		}
	})
	results = slices.DeleteFunc(results, func(r result) bool { return r.name == "" })
	if len(results) == 0 {
		t.Skip("no case ran")
	}
	judge(t, results)
}

func (st stage) play() result {
	s := st.s
	before := st.build()
	r := result{name: st.Name(), twists: s.twists, wanted: int(s.to), waiting: len(before.waiting) > 0}
	replicas := fmt.Sprintf("--replicas=%d", s.to)

	section := roomSection(st.styrmin("explain", replicas).Exits(0))
	total := totalIn(section.Lines[0])
	r.predicted = min(total, r.wanted)
	if total < r.wanted {
		r.rules = bindingRules(section, total, int(s.from))
	}
	if r.triedBrim = r.predicted > int(s.from) && r.predicted < r.wanted; r.triedBrim {
		brim := st.styrmin("scale", "--dry-run=client", fmt.Sprintf("--replicas=%d", r.predicted)).Exits(0)
		brim.Expect(!alarms(brim), "want no alarm at the highest count that fits")
	}

	scaled := st.styrmin("scale", "--wait=false", replicas)
	r.alarmed = alarms(scaled)
	if r.refused = scaled.ExitCode == 2; r.refused {
		scaled = st.styrmin("scale", "--wait=false", "--allow=QUOTA_EXCEEDED", replicas)
	}
	scaled.Exits(0)

	after := st.settle(s.to, before)
	r.created = after.created()
	if s.attachesOnce && len(before.bound) > 0 {
		after.bound = slices.DeleteFunc(after.bound, func(pod corev1.Pod) bool { return pod.Spec.NodeName != before.bound[0].Spec.NodeName })
	}
	r.bound = len(after.bound)
	if !r.agrees() || r.refused && r.created == r.wanted {
		st.Logf("%+v\n%s\n%v", r, strings.Join(section.Lines, "\n"), section.Rows)
		if quota := st.overrunQuota(); quota != "" {
			st.Skipf("admission let more in than resourcequota/%s allows, so the case proves nothing", quota)
		}
	}
	return r
}

// styrmin runs the binary itself: hundreds of cases feel the start of kubectl.
func (st stage) styrmin(verb string, flags ...string) *harness.Result {
	return st.Start(st.Plugin(), append([]string{verb, st.target(), "-o", "json"}, flags...)...).Wait()
}

func alarms(scaled *harness.Result) bool {
	return slices.ContainsFunc(scaled.Findings(), func(f api.Finding) bool {
		return f.Severity != api.SeverityInfo && (f.Code == "QUOTA_EXCEEDED" || f.Code == "INSUFFICIENT_CAPACITY")
	})
}

func roomSection(explained *harness.Result) api.Section {
	sections := explained.Report().Details
	i := slices.IndexFunc(sections, func(section api.Section) bool { return section.Title == "Room" })
	explained.Expect(i >= 0 && totalPattern.MatchString(sections[i].Lines[0]), "want the room that is left")
	return sections[i]
}

var (
	totalPattern = regexp.MustCompile(`room for \d+ more \((\d+) in all\)$`)
	stopPattern  = regexp.MustCompile(`^  \d+ nodes?: ([^(]+?)( \(|$)`)
)

func totalIn(line string) int {
	total, _ := strconv.Atoi(totalPattern.FindStringSubmatch(line)[1])
	return total
}

// bindingRules reads from the explain page which rules leave no more room than the total.
func bindingRules(section api.Section, total, from int) []string {
	var rules []string
	for i, line := range section.Lines {
		switch {
		case line == "today's nodes set that limit" && strings.Contains(section.Lines[i+1], " runs out"):
			rules = append(rules, "resources")
		case line == "today's nodes set that limit":
			rules = append(rules, stopPattern.FindStringSubmatch(section.Lines[i+1])[1])
		case strings.HasPrefix(line, "limitrange/") && total == from:
			rules = append(rules, "LimitRange")
		case strings.HasPrefix(line, "resourcequota/") && total == from:
			rules = append(rules, "quota demand")
		}
	}
	for _, row := range section.Rows {
		if total >= from && row[len(row)-1] == fmt.Sprintf("%d more", total-from) {
			rules = append(rules, "quota: "+strings.TrimRight(row[0], "-0123456789"))
		}
	}
	slices.Sort(rules)
	return slices.Compact(rules)
}
