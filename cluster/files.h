#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cluster/store.h"

namespace usher::cluster {

// The first object of a snapshot. Its list `read` names the collections that were read whole, and `unknown` the others.
// The map `readIn` gives the namespaces in which one of those was read all the same. The first format had only
// `unknown`.
inline constexpr std::string_view kSnapshotApiVersion = "usher.internal/v1alpha1";
inline constexpr std::string_view kSnapshotKind = "Snapshot";
// A snapshot's first line has this key, and promises a last object of this kind. So a file that was cut short anywhere
// is known as such. The first two formats made no such promise.
inline constexpr std::string_view kSnapshotEndKey = "endsWith";
inline constexpr std::string_view kSnapshotEndKind = "SnapshotEnd";
// A snapshot holds each parameter of an admission policy as the `object` of this kind. A bare ConfigMap would stand for
// all those of its namespace.
inline constexpr std::string_view kSnapshotParameterKind = "PolicyParameter";

// What `--cluster` files say. `namespace_name` is for objects that name no namespace.
// Throws std::runtime_error, with the file's name and the cause.
Store read_files(std::span<const std::string> files, std::string_view namespace_name);

}  // namespace usher::cluster
