#include "inspect/settings.h"

#include <fmt/format.h>

#include <array>
#include <stdexcept>

#include "base/file.h"
#include "base/names.h"
#include "base/text.h"
#include "document/objects.h"
#include "inspect/files/paths.h"

namespace usher::inspect {
namespace {

// Empty if the key and the type of its value are right.
std::string setting_error(const Value& setting) {
  constexpr auto kKeys =
      std::to_array<std::string_view>({"policy", "cluster", "namespace", "exclude", "ignore", "baseline", "values"});
  constexpr auto kLists = std::to_array<std::string_view>({"cluster", "exclude", "ignore", "values"});
  const std::string name = quote(setting.key());
  if (!contains(kKeys, setting.key())) {
    return fmt::format("there is no setting {}; write one of: {}", name, list_of(kKeys));
  }
  const bool takes_list = contains(kLists, setting.key());
  const bool is_list = takes_list && setting.is_array() && std::ranges::all_of(setting.items(), &Value::is_string);
  if (setting.is_set() && !setting.is_string() && !is_list) {
    return fmt::format("{} must be {}", name, takes_list ? "a list of strings" : "a string");
  }
  const std::string_view fault =
      setting.key() == "namespace" && setting.is_set() ? dns_label_error(setting.text()) : "";
  return fault.empty() ? std::string() : fmt::format("the namespace {}", fault);
}

// Fills in what the flags left open.
void add_from_file(const Value& written, Settings& settings) {
  for (const Value& setting : written.members()) {
    if (const std::string cause = setting_error(setting); !cause.empty()) {
      throw std::runtime_error(fmt::format("{}: {}", settings.file.native(), cause));
    }
  }
  const std::filesystem::path folder = settings.file.parent_path();
  const auto list = [&](std::string_view key) {
    return written[key].is_string() ? std::vector{std::string(written[key].text())} : strings_of(written[key]);
  };
  const auto path = [&](std::string_view key) {
    return written[key].is_set() ? (folder / written[key].text()).native() : std::string();
  };
  const auto paths = [&](std::string_view key) {
    std::vector<std::string> names = list(key);
    for (std::string& name : names) name = folder / name;
    return names;
  };
  Inputs& inputs = settings.inputs;
  if (inputs.policy_file.empty()) inputs.policy_file = path("policy");
  if (inputs.cluster.files.empty() && !reads_live(inputs)) inputs.cluster.files = paths("cluster");
  if (inputs.namespace_name.empty()) inputs.namespace_name = written["namespace"].text();
  if (settings.excluded.empty()) settings.excluded = {folder, views_of(list("exclude"))};
  if (settings.baseline.empty()) settings.baseline = path("baseline");
  if (settings.values.empty()) settings.values = paths("values");
  std::ranges::copy(list("ignore"), std::back_inserter(settings.ignored));
}

Settings with_file(Settings settings, const std::filesystem::path& file) {
  settings.file = file;
  document::for_each_object(read_file(file), file.native(),
                            [&](const Value& written) { add_from_file(written, settings); });
  return settings;
}

}  // namespace

std::set<std::filesystem::path> Settings::cluster_files() const {
  std::set<std::filesystem::path> paths;
  for (const std::string& path : inputs.cluster.files) paths.insert(files::real_path(path));
  return paths;
}

SettingsFiles::SettingsFiles(Settings flags, bool isolated)
    : flags_(std::make_shared<const Settings>(std::move(flags))), isolated_(isolated) {}

const Settings& SettingsFiles::nearest(const std::filesystem::path& folder) {
  if (isolated_) return *flags_;
  std::shared_ptr<const Settings>& known = by_folder_[folder.native()];
  if (known) return *known;
  if (const std::filesystem::path file = folder / ".usher.yaml"; files::is_there(file)) {
    known = std::make_shared<const Settings>(with_file(*flags_, file));
  } else if (folder.has_relative_path()) {
    nearest(folder.parent_path());
    known = by_folder_[folder.parent_path().native()];
  } else {
    known = flags_;
  }
  return *known;
}

const Settings& SettingsFiles::of_file(const std::string& path) {
  const Settings*& known = by_spelling_[path.substr(0, path.rfind('/') + 1)];
  if (known == nullptr) known = &nearest(files::absolute_path(path).parent_path());
  return *known;
}

}  // namespace usher::inspect
