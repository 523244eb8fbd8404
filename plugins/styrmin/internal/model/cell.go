// Package model is Styrmin's rules for the counts of components, as pure functions.
package model

// StoppedSuffix ends the cell of whatever is stopped.
const StoppedSuffix = ", stopped: 0 pods"
