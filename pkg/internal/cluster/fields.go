package cluster

import "google.golang.org/protobuf/encoding/protowire"

// The numbers of protobuf fields in the Kubernetes API, which never change.
const (
	envelopeRaw protowire.Number = 2
	listItems   protowire.Number = 2

	// fieldMetadata is the same in a list and in an object.
	fieldMetadata protowire.Number = 1
	fieldSpec     protowire.Number = 2

	metaName            protowire.Number = 1
	metaNamespace       protowire.Number = 3
	metaResourceVersion protowire.Number = 6
	metaLabels          protowire.Number = 11
	metaOwnerReferences protowire.Number = 13
	metaManagedFields   protowire.Number = 17

	entryKey   protowire.Number = 1
	entryValue protowire.Number = 2

	ownerKind       protowire.Number = 1
	ownerAPIVersion protowire.Number = 5
	ownerController protowire.Number = 6

	managerFieldSet protowire.Number = 7
	fieldSetRaw     protowire.Number = 1

	// specTemplate is the same in a Deployment, a StatefulSet and a ReplicaSet.
	specTemplate       protowire.Number = 3
	podContainers      protowire.Number = 2
	podInitContainers  protowire.Number = 20
	containerResources protowire.Number = 8
)
