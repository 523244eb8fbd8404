// Package framework is what a plugin is written against.
//
// A plugin knows one system. It implements [Plugin] and any of the small
// interfaces beside it. For each target the engine calls them in this order:
//
//	Kind or Finder   turns objects into targets
//	Source           says who has a say in the count
//	Keeper, Holder   (only for a request) decide the counts and the writes
//	Checker, Forecaster, Explainer
//
// Every method is a pure function of a [Snapshot]. A plugin declares what it
// needs by reading it: a read that has not been fetched yet comes back
// [Pending], the engine fetches all pending reads in parallel, and calls the
// plugin again. So make reads that do not depend on each other before
// returning on any of them, since each dependent step costs a round trip.
// What a method returns while a read is pending is thrown away.
//
// A read that is denied or fails gives the target NOT_CHECKED and the verdict
// UNKNOWN without the plugin's help. The plugin only has to stay silent about
// what it could not see.
package framework
