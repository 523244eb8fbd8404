package cluster

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// peek reads what identifies an encoded object, and says whether a Deployment controls it.
func peek(object []byte) (identity metav1.ObjectMeta, ofDeployment bool) {
	for number, value, rest := nextField(valueAt(object, fieldMetadata)); number != 0; number, value, rest = nextField(rest) {
		switch number {
		case metaName:
			identity.Name = string(value)
		case metaNamespace:
			identity.Namespace = string(value)
		case metaResourceVersion:
			identity.ResourceVersion = string(value)
		case metaOwnerReferences:
			ofDeployment = ofDeployment || isControllingDeployment(value)
		}
	}
	return identity, ofDeployment
}

func isControllingDeployment(owner []byte) bool {
	return string(valueAt(owner, ownerKind)) == "Deployment" && string(valueAt(owner, ownerAPIVersion)) == "apps/v1" &&
		slices.Equal(valueAt(owner, ownerController), []byte{1})
}

// Label implements [snapshot.Unpacker].
func (*listing) Label(encoded []byte, key string) (value string, present bool) {
	for label, rest := nextValue(valueAt(encoded, fieldMetadata), metaLabels); label != nil; label, rest = nextValue(rest, metaLabels) {
		if string(valueAt(label, entryKey)) == key {
			return string(valueAt(label, entryValue)), true
		}
	}
	return "", false
}
