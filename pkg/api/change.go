package api

import (
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
)

// Change is what the commands with one --change name did to a target.
type Change struct {
	Name   string     `json:"name"`
	Reason string     `json:"reason,omitempty"`
	By     string     `json:"by,omitempty"`
	At     *time.Time `json:"at,omitempty"`
	// Expires is the time from which undo --expired reverts the change. A change never ends by itself.
	Expires *time.Time  `json:"expires,omitempty"`
	State   ChangeState `json:"state"`
	// Message says why the change is LOST or SUPERSEDED.
	Message string         `json:"message,omitempty"`
	Fields  []ChangedField `json:"fields"`
}

// ChangeState says whether a change is still in effect.
type ChangeState string

// The states of a change.
const (
	// ChangeInEffect means that the cluster has what the change set.
	ChangeInEffect ChangeState = "IN_EFFECT"
	// ChangeSuperseded means that a later change has replaced its values.
	ChangeSuperseded ChangeState = "SUPERSEDED"
	// ChangeExpired means that it is still in effect after its expiry.
	ChangeExpired ChangeState = "EXPIRED"
	// ChangeLost means that someone else has set one of its fields since. It takes precedence over the other states.
	ChangeLost ChangeState = "LOST"
)

// ChangedField is one field that we wrote.
type ChangedField struct {
	// Object is spelled as commands accept it, such as "hpa/web".
	Object string `json:"object"`
	// Path is dotted, such as "spec.minReplicas".
	Path string `json:"path"`
	// Before is absent for a field that was not set, or whose value is not known.
	Before *intstr.IntOrString `json:"before,omitempty"`
	// After is absent for a field that was removed.
	After *intstr.IntOrString `json:"after,omitempty"`
}
