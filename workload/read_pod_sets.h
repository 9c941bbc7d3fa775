#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "document/setting.h"
#include "workload/kinds.h"

// The part of a kind's description that says where its pods are. Each function throws on a setting that is wrong.
namespace usher {

// One item of `podSets` gives a site for each path of its `at`. `under` is the path from which the kind's paths start.
void read_pod_set(const document::Setting& item, std::string_view under, std::vector<TemplateSite>& sites);

const std::string& path_in(const document::Setting& setting);
// A list of paths. Those that start with "$", or all if `from_object`, are made to start at `under`.
std::vector<std::string> paths_in(const document::Setting& list, std::string_view under, bool from_object = false);
std::vector<std::string> words_in(const document::Setting& list);
Count number_in(const document::Setting& setting);

}  // namespace usher
