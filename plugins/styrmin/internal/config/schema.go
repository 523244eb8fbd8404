package config

// These are the keys of a stored config that are known to have an input field.
var (
	texts   = list(scalar)
	envVars = named(variable)
	storage = object(fields{"storage_class": scalar})

	deployment = fields{
		"components": named(fields{"env_vars": envVars, "command": texts, "args": texts, "image": scalar, "replicas": scalar}.convert),
		"services":   named(fields{"ingress_class": scalar, "fqdn_suffix": scalar, "tls": scalar}.convert),
		"env_vars":   envVars,

		"ip_whitelist": texts, "fqdn_suffix": scalar, "external_url_port": scalar, "ingress_class": scalar,
		"db_size": scalar, "backup_ttl": scalar, "runtime_class": scalar, "node_selector": scalar,

		"external_url_scheme":         enum(map[string]string{"http": "HTTP", "https": "HTTPS"}),
		"external_dns_endpoints_type": enum(map[string]string{"NodeExternalIP": "NODE_EXTERNAL_IP", "ClusterIP": "CLUSTER_IP"}),

		"standard_storage": storage, "fast_storage": storage, "dedicated_ingress": ingress, "scheduling": scheduling,
	}

	ingress = object(fields{
		"implementation": scalar, "type": scalar,
		"service": object(fields{
			"type": scalar, "annotations": verbatim, "load_balancer_ip": scalar, "external_traffic_policy": scalar,
			"ip_families": texts, "ip_family_policy": scalar, "node_port": scalar,
		}),
	})

	scheduling = object(fields{
		"pod_affinity": affinity, "pod_anti_affinity": affinity, "node_affinity": affinity,
		"topology_spread_constraints": list(spread),
		"tolerations":                 list(toleration),
		"resources":                   object(fields{"requests": resources, "limits": resources}),
		"runtime_class":               scalar,
		"inject": object(fields{
			"pod_affinity": scalar, "node_affinity": scalar, "topology_spread": scalar,
			"resources": scalar, "tolerations": scalar, "runtime_class": scalar,
		}),
	})

	affinity = object(fields{
		"required": list(term), "preferred": list(object(fields{"weight": scalar, "term": term})), "replace": scalar,
	})

	term = object(fields{
		"topology_key": scalar, "namespaces": texts, "namespace_selector": selector, "label_selector": selector,
		"match_label_keys": texts, "mismatch_label_keys": texts,
		"deployment_ref": object(fields{"deployment_id": scalar, "deployment_name": scalar, "components": texts}),
	})

	selector = object(fields{
		"match_labels": verbatim,
		"match_expressions": list(object(fields{
			"key": scalar, "values": texts,
			"operator": enum(map[string]string{"In": "IN", "NotIn": "NOT_IN", "Exists": "EXISTS", "DoesNotExist": "DOES_NOT_EXIST"}),
		})),
	})

	spread = object(fields{
		"max_skew": scalar, "topology_key": scalar, "label_selector": selector, "min_domains": scalar,
		"node_affinity_policy": scalar, "node_taints_policy": scalar, "match_label_keys": texts,
		"when_unsatisfiable": enum(map[string]string{"DoNotSchedule": "DO_NOT_SCHEDULE", "ScheduleAnyway": "SCHEDULE_ANYWAY"}),
	})

	toleration = object(fields{
		"key": scalar, "value": scalar, "toleration_seconds": scalar,
		"operator": enum(map[string]string{"Exists": "EXISTS", "Equal": "EQUAL"}),
		"effect":   enum(map[string]string{"NoSchedule": "NO_SCHEDULE", "PreferNoSchedule": "PREFER_NO_SCHEDULE", "NoExecute": "NO_EXECUTE"}),
	})

	resources = object(fields{"cpu": scalar, "memory": scalar, "ephemeral_storage": scalar, "extended": verbatim})
)
