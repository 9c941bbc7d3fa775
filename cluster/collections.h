#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "model/cluster/collection.h"
#include "model/cluster/known.h"
#include "model/value.h"

namespace usher::cluster {

using model::Collection;

inline constexpr std::string_view kKueueConfigGroup = "config.kueue.x-k8s.io";
inline constexpr std::string_view kKueueConfigKey = "controller_manager_config.yaml";

std::span<const Collection* const> collections();
// Where an object out of a file belongs. Null if no rule reads its kind.
const Collection* collection_of(const model::Value& object);
// The collection's record of an object that has been cut down.
std::shared_ptr<model::StoredObject> read_record(const Collection& collection, const model::Value& object);

}  // namespace usher::cluster
