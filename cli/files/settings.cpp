#include "cli/files/settings.h"

#include <fmt/format.h>

#include <array>
#include <filesystem>

#include "base/file.h"
#include "base/names.h"
#include "base/text.h"
#include "document/objects.h"

namespace usher::cli {
namespace {

// The deepest folder that holds all the paths.
std::filesystem::path common_folder(const std::vector<std::string>& paths) {
  std::filesystem::path common;
  for (const std::string& path : paths) {
    const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
    if (common.empty()) common = whole;
    while (std::mismatch(common.begin(), common.end(), whole.begin(), whole.end()).first != common.end())
      common = common.parent_path();
  }
  return common;
}

std::filesystem::path find_settings(const std::vector<std::string>& paths) {
  for (std::filesystem::path folder = common_folder(paths);; folder = folder.parent_path()) {
    if (std::error_code unreadable; std::filesystem::exists(folder / ".usher.yaml", unreadable))
      return folder / ".usher.yaml";
    if (!folder.has_relative_path()) return {};
  }
}

void apply_settings(const Value& settings, const std::filesystem::path& file, Flags& flags) {
  constexpr auto kKeys = std::to_array<std::string_view>({"policy", "cluster", "namespace", "exclude", "ignore"});
  const auto refuse = [&](const std::string& cause) {
    throw std::runtime_error(fmt::format("{}: {}", file.native(), cause));
  };
  for (const Value& setting : settings.members()) {
    const std::string name = quote(setting.key());
    if (!contains(kKeys, setting.key()))
      refuse(fmt::format("there is no setting {}; write one of: {}", name, list_of(kKeys)));
    const bool takes_list = setting.key() != "policy" && setting.key() != "namespace";
    const bool is_list = takes_list && setting.is_array() && std::ranges::all_of(setting.items(), &Value::is_string);
    if (setting.is_set() && !setting.is_string() && !is_list)
      refuse(fmt::format("{} must be {}", name, takes_list ? "a list of strings" : "a string"));
  }
  const auto list = [&](std::string_view key) {
    return settings[key].is_string() ? std::vector{std::string(settings[key].text())} : strings_of(settings[key]);
  };
  Inputs& inputs = flags.inputs;
  if (inputs.policy_file.empty() && settings["policy"].is_set())
    inputs.policy_file = file.parent_path() / settings["policy"].text();
  if (inputs.cluster.files.empty() && !reads_live(inputs)) {
    for (const std::string& path : list("cluster")) inputs.cluster.files.push_back(file.parent_path() / path);
  }
  if (inputs.namespace_name.empty() && settings["namespace"].is_set()) {
    inputs.namespace_name = settings["namespace"].text();
    if (const std::string_view fault = dns_label_error(inputs.namespace_name); !fault.empty())
      refuse(fmt::format("the namespace {}", fault));
  }
  if (flags.excluded.empty()) {
    flags.excluded = list("exclude");
    flags.excluded_from = file.parent_path();
  }
  std::ranges::copy(list("ignore"), std::back_inserter(flags.ignored));
}

}  // namespace

Flags with_settings(Flags flags) {
  flags.excluded_from = std::filesystem::current_path();
  const std::filesystem::path file = flags.isolated ? std::filesystem::path() : find_settings(flags.paths);
  if (file.empty()) return flags;
  document::for_each_object(read_file(file), file.native(),
                            [&](const Value& settings) { apply_settings(settings, file, flags); });
  return flags;
}

}  // namespace usher::cli
