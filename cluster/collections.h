#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "base/value.h"
#include "view/collection.h"
#include "view/known.h"

namespace usher::cluster {

inline constexpr std::string_view kKueueConfigGroup = "config.kueue.x-k8s.io";
inline constexpr std::string_view kKueueConfigKey = "controller_manager_config.yaml";

std::span<const Collection* const> collections();
// Where an object out of a file belongs. Null if no rule reads its kind.
const Collection* collection_of(const Value& object);
// The collection's record of an object that has been cut down.
std::shared_ptr<StoredObject> read_record(const Collection& collection, const Value& object);

}  // namespace usher::cluster
