package framework

// ComponentStandIn is a [Finder] whose own rules judge a request for a component that does not exist.
type ComponentStandIn interface {
	// StandIn is given the components that exist. It returns a target with no members, or nil.
	StandIn(s *Snapshot, components []*Target, name string) *Target
}
