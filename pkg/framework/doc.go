// Package framework is what a plugin is written against.
//
// A plugin knows one system. It implements [Plugin] and any of these, which
// the engine calls in this order:
//
//   - [Kind] turns objects into targets, and says when their count is reached.
//   - [Source] says what sets or limits a count.
//   - [Checker] raises findings.
//   - [Forecaster] predicts what its system does to a count.
//   - [Explainer] adds sections to the explain page.
//   - [Auditor] raises findings for `check` on things that are not targets.
//
// A Kind may also be a [Shaper], for quota and capacity, and a [Historian], for
// revisions. A [Prefetcher] saves a round trip.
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
//
// A rule does not know which verb asked. [Snapshot.Origin] tells a manifest from
// a live object, [Query.Detail] marks a read that a listing may skip, and
// [Snapshot.Overdue] ends a grace period.
package framework
