#pragma once

#include <map>
#include <string>

#include "base/value.h"
#include "view/collection.h"

// The records of YuniKorn's two ConfigMaps. The second overrides the first, key by key.
namespace usher {

struct YuniKornDefaults {
  static constexpr Collection kCollection{.name = "yunikorn-defaults",
                                          .versions = "v1",
                                          .kind = "ConfigMap",
                                          .resource = "configmaps",
                                          .scope = Collection::Scope::kOneObject,
                                          .purpose = "YuniKorn's queues, placement rules and namespace filters",
                                          .implied_by_files = true};
  static YuniKornDefaults read(const Value& object) {
    YuniKornDefaults record;
    for (const Value& entry : object["data"].members()) record.data.emplace(entry.key(), entry.text());
    return record;
  }

  std::map<std::string, std::string, std::less<>> data;
};

struct YuniKornConfigs : YuniKornDefaults {
  static constexpr Collection kCollection = [] {
    Collection collection = YuniKornDefaults::kCollection;
    collection.name = "yunikorn-configs";
    return collection;
  }();
  static YuniKornConfigs read(const Value& object) { return {YuniKornDefaults::read(object)}; }
};

}  // namespace usher
