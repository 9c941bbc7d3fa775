#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cluster/store.h"

namespace usher::cluster {

// The first object of a snapshot. Its list `unknown` names the collections that could not be read.
inline constexpr std::string_view kSnapshotApiVersion = "usher.internal/v1alpha1";
inline constexpr std::string_view kSnapshotKind = "Snapshot";

// What `--cluster` files say. `space` is for objects that name no namespace.
// Throws std::runtime_error, with the file's name and the cause.
Store read_files(std::span<const std::string> files, std::string_view namespace_name);

}  // namespace usher::cluster
