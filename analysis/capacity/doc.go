// Package capacity predicts how many hosts a load test needs, from a small
// pre-run on one of them. The method follows Li, Liu, Jin and Qian (2020).
//
// [Predict] averages the samples into load levels, sets aside those that were
// saturated, and fits each [Model] to each resource. The load per host is the
// least load at which a resource reaches its usable share. Since that lies far
// beyond the measurements, the models are judged by how well they predict the
// highest levels from the lower ones.
//
// A request costs less on a busy core than on an idle one. Where the pre-run has
// a [Burst] for its levels, the CPU is fitted at the cost that those show.
//
// The source learns load from all resources at once. Here each has a fit of its
// own, because they do not run out together, and a point at which all stand at
// 80 % is one that no load produces.
package capacity
