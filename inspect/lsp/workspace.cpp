#include "inspect/lsp/workspace.h"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "inspect/files/walk.h"

namespace usher::inspect::lsp {
namespace {

std::filesystem::file_time_type changed_at(const std::string& path) {
  std::error_code missing;
  return std::filesystem::last_write_time(path, missing);
}

Contents contents_on_disk(const files::Path& path, bool knows_cluster) {
  try {
    const std::string text = files::read(path);
    return manifest::looks_like_manifest(text) ? contents_of(text, {true, path.is_patch}, knows_cluster) : Contents();
  } catch (const std::runtime_error&) {
    return {};  // It gets its own diagnostic when it is opened.
  }
}

}  // namespace

bool Workspace::is_stale() const {
  return std::ranges::any_of(watched_, [](const auto& file) { return changed_at(file.first) != file.second; });
}

void Workspace::forget_files() {
  if (is_stale()) {
    watched_.clear();
    checkers_.clear();
    contents_.clear();
  }
  kustomizations_ = {};
  surroundings_.clear();
}

Surroundings& Workspace::around(const std::string& path) {
  const auto known = surroundings_.find(path);
  return known != surroundings_.end() ? known->second : surroundings_.emplace(path, read_around(path)).first->second;
}

Surroundings Workspace::read_around(const std::string& path) {
  SettingsFiles settings(flags_);
  const files::Walk found = files::walk({path}, settings, true);
  if (found.paths.empty()) return {};
  const Settings& own = settings.of_file(path);
  for (const std::string& file : own.inputs.cluster.files) watched_.try_emplace(file, changed_at(file));
  for (const std::string& file : {own.file.native(), own.inputs.policy_file})
    watched_.try_emplace(file, changed_at(file));
  Checker& checker = checkers_.try_emplace(own.file, own).first->second;
  const FilesAtHand others = others_beside(path, own, settings);
  const std::filesystem::path file = files::real_path(path);
  const std::optional<std::filesystem::path> repository = files::repository_of(file);
  if (repository) kustomizations_.add_below(*repository);
  const files::Kustomizations& near = repository ? kustomizations_ : found.kustomizations;
  const auto changes = std::make_shared<const std::string>(near.changes_to(file));
  return {checker.with(others.agreed()).with(others.nearest_to(path)),
          {.has_placeholders = true,
           .is_partial = found.paths.front().is_patch || near.is_patch(file),
           .changes = *changes},
          own.knows_cluster(),
          changes};
}

FilesAtHand Workspace::others_beside(const std::string& path, const Settings& own, SettingsFiles& settings) {
  FilesAtHand others;
  if (own.file.empty()) return others;
  const std::set<std::filesystem::path> cluster = own.cluster_files();
  const std::string namespace_name = namespace_of(own.inputs);
  for (const files::Path& other : files::walk({own.file.parent_path()}, settings, false).paths) {
    const Settings& its = settings.of_file(other.path);
    if (other.path == path || (&its != &own && its.cluster_files() != cluster)) continue;
    auto& [time, contents] = contents_[other.path];
    if (const Time now = changed_at(other.path); std::exchange(time, now) != now)
      contents = contents_on_disk(other, own.knows_cluster());
    others.add(other.path, &its == &own ? namespace_name : namespace_of(its.inputs), contents);
  }
  return others;
}

}  // namespace usher::inspect::lsp
