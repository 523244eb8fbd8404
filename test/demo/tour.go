package main

const namespace = "shop"

// loadShop leaves checkout halfway through a rollout to an image that does not pull.
const loadShop = `
kubectl create namespace shop
kubectl config set-context --current --namespace=shop
kubectl apply -f shop.yaml
kubectl rollout status deploy/checkout --timeout=5m
sed -i.old 's|registry.example/shop/checkout:1.7.2|registry.invalid/shop/checkout:1.8.0|' shop.yaml
kubectl apply -f shop.yaml
until_it_is() { kubectl wait --timeout=5m "$1" --for="jsonpath={$2}=$3"; }
until_it_is deploy/web .status.availableReplicas 3
until_it_is hpa/search .status.currentReplicas 4
until_it_is deploy/search .status.availableReplicas 4
until_it_is sts/queue .status.availableReplicas 3
until_it_is mysql/orders .status.readyInstances 3
kubectl wait --timeout=5m deploy/checkout --for=condition=Progressing=false
`

// loadStore makes a healthy namespace that mixes plain, autoscaled and Helm workloads.
const loadStore = `
kubectl create namespace store
kubectl apply -n store -f store.yaml
helm install -n store reviews ./chart
kubectl wait -n store --timeout=5m deploy/api --for='jsonpath={.status.availableReplicas}=3'
kubectl rollout status -n store deploy,sts --timeout=5m
`

// searchLoad, in millicores, is what four pods of search carry a little under their HPA's target.
const searchLoad = 1300

// firstLook is also the README's picture.
var firstLook = scene{
	title: "What runs here, and what is wrong with it?",
	steps: []step{
		{command: "kubectl styrmin get", prints: "HPA_VPA_CONFLICT"},
		{command: "kubectl styrmin explain deploy/checkout", prints: "ROLLOUT_STALLED"},
	},
}

var tour = []scene{
	firstLook,
	{
		title: "Scale, wait until the pods are there, and undo it",
		steps: []step{
			{command: "kubectl styrmin scale deploy/web --by=2", prints: "5/5"},
			{command: "kubectl styrmin scale deploy/web --clear", prints: "3/3"},
			{command: "kubectl styrmin wait deploy/web deploy/checkout", exit: 3, prints: "rollout undo"},
		},
	},
	{
		title: "An autoscaler would undo this count, so pin it for the incident and release it afterwards",
		steps: []step{
			{command: "kubectl styrmin scale deploy/search --replicas=12", exit: 2, prints: "HPA_OUT_OF_BOUNDS"},
			{command: "kubectl styrmin scale deploy/search --replicas=12 --autoscaler=pin", prints: "12/12"},
			{command: "kubectl styrmin get deploy/search", prints: "pin"},
			{command: "kubectl styrmin scale deploy/search --clear", prints: "2-8"},
		},
	},
	{
		title:   "An incident: double a namespace, hand over, deploy, and undo",
		prepare: loadStore,
		steps: []step{
			{command: "kubectl styrmin scale -n store --all --times=2 --hold --change=INC-4211 --reason='traffic x3' --expires-in=48h", prints: "3-10 → 6-20"},
			{command: "kubectl styrmin changes -n store", prints: "INC-4211: traffic x3"},
			{command: "kubectl styrmin post-render --install"},
			{command: "helm upgrade -n store reviews ./chart --post-renderer styrmin --post-renderer-args=--namespace=store", prints: "deployed"},
			{command: "kubectl styrmin changes -n store deploy/reviews", prints: "in effect"},
			{command: "kubectl styrmin undo -n store INC-4211", prints: "6-20 → 3-10"},
		},
	},
	{
		title: "A maintenance window: stop the same namespace in order, and give it back",
		steps: []step{
			{command: "kubectl styrmin scale -n store --all --stop --order=kind --cronjobs --change=db-upgrade", prints: "cronjob/report"},
			{command: "kubectl styrmin changes -n store", prints: "statefulset/db"},
			{command: "kubectl styrmin undo -n store db-upgrade", prints: "0 → 2"},
		},
	},
	{
		title: "Will the pods fit?",
		steps: []step{
			{command: "kubectl styrmin scale sts/queue --replicas=25 --dry-run=client", prints: "INSUFFICIENT_CAPACITY"},
			{command: "kubectl styrmin capacity -n store --at=max", prints: "fits"},
			{command: "kubectl styrmin capacity deploy/web sts/queue --replicas=25", exit: 2, prints: "the first to run out"},
		},
	},
	{
		title:   "Will the count outlive the next deploy?",
		prepare: "helm install reviews ./chart; kubectl rollout status deploy/reviews --timeout=5m",
		steps: []step{
			{command: "kubectl styrmin scale deploy/reviews --replicas=4", prints: "HELM_UPGRADE_CONFLICT"},
			{command: "helm upgrade reviews ./chart", exit: 1, prints: "conflict"},
			{command: "helm upgrade reviews ./chart --post-renderer styrmin --post-renderer-args=--namespace=shop", prints: "deployed"},
			{command: "kubectl styrmin get deploy/reviews", prints: "4/4"},
		},
	},
	{
		title: "A MySQL cluster has rules that its scale subresource does not check (a stand-in plays the operator)",
		steps: []step{
			{command: "kubectl styrmin scale mysql/orders --replicas=2", exit: 2, prints: "MYSQL_BELOW_SYNC_REPLICAS"},
			{command: "kubectl styrmin scale mysql/orders --replicas=5", prints: "5/5"},
		},
	},
	{
		title: "RabbitMQ has no scale subresource, and never shrinks (a stand-in plays the operator)",
		prepare: `kubectl create -f events.yaml
			for try in $(seq 300); do kubectl get sts/events-server && break; sleep 1; done
			kubectl rollout status sts/events-server --timeout=5m`,
		steps: []step{
			{command: "kubectl scale rabbitmqcluster/events --replicas=5", exit: 1, prints: "not found"},
			{command: "kubectl styrmin scale sts/events-server --replicas=5", exit: 2, prints: "OWNED_BY_CONTROLLER"},
			{command: "kubectl styrmin scale rabbitmqcluster/events --replicas=5", prints: "5/5"},
			{command: "kubectl styrmin scale rabbitmqcluster/events --replicas=1", exit: 2, prints: "never shrinks"},
		},
	},
	{
		title: "One instance of a Dynamo component is several pods (a stand-in plays the operator)",
		prepare: `kubectl apply -f chat.yaml
			kubectl wait --timeout=5m dgd/chat --for='jsonpath={.status.components.decode.availableReplicas}=2'`,
		steps: []step{
			{command: "kubectl styrmin get dgd/chat", prints: "decode"},
			{command: "kubectl styrmin scale dgd/chat --component decode --replicas=3", prints: "3 × 4 = 12 pods"},
		},
	},
	{
		title: "Apply a Styrmin driver, override a component, stop it and start it",
		prepare: `kubectl create deployment wiki-pages --image=registry.example/wiki:2.1.0
			kubectl create deployment wiki-db --image=registry.example/postgres:17
			kubectl rollout status deploy --selector='app in (wiki-pages, wiki-db)' --timeout=5m`,
		steps: []step{
			{command: "kubectl styrmin apply -f wiki/", prints: "1 → 2"},
			{command: "kubectl styrmin scale styrmin/wiki --component db --replicas=2", exit: 2, prints: "SINGLETON_REPLICA_OVERRIDE"},
			{command: "kubectl styrmin scale styrmin/wiki --component pages --replicas=4", prints: "4/4"},
			{command: "kubectl styrmin scale styrmin/wiki --component pages --stop", prints: "4 → 0"},
			{command: "kubectl styrmin get styrmin/wiki", prints: "4 (override), stopped: 0 pods"},
			{command: "kubectl styrmin scale styrmin/wiki --component pages --start", prints: "4/4"},
		},
	},
}
