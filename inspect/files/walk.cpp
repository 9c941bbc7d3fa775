#include "inspect/files/walk.h"

#include <algorithm>
#include <map>
#include <span>
#include <unordered_set>

#include "base/file.h"
#include "base/text.h"

namespace usher::inspect::files {
namespace {

namespace fs = std::filesystem;

// KUTTL compares such a file with what is in the cluster. It is never applied, and holds no whole objects.
bool is_test_assertion(const fs::path& file) {
  const std::string_view name = std::string_view(file.native()).substr(file.native().rfind('/') + 1);
  const std::string_view stem = name.substr(0, name.rfind('.'));
  const std::string_view after_step = stem.substr(std::min(stem.find_first_not_of("0123456789"), stem.size()));
  return stem.ends_with("-assert") || after_step.starts_with("-assert") || after_step == "-errors";
}

class Walker {
 public:
  explicit Walker(SettingsFiles& settings) : settings_(settings) {}

  void add_folder(const std::string& argument) {
    const std::size_t first = walk_.paths.size();
    root_ = real_path(argument);
    walk_.kustomizations.mark_as_searched(root_);
    add_contents(argument, absolute(argument));
    std::ranges::sort(std::span(walk_.paths).subspan(first), {}, &Path::path);
  }

  void add_named(const std::string& path, bool as_if_found) {
    if (path == "-") return walk_.paths.push_back({path});
    const fs::path whole = absolute(path);
    Folder& parent = folder_at(whole.parent_path());
    if (!as_if_found) return walk_.paths.push_back({path});
    root_ = here_;
    fs::path folder = here_;
    for (const fs::path& name : whole.parent_path().lexically_relative(here_)) {
      folder = (folder / name).lexically_normal();
      if (name != "." && name != ".." && skips_folder(folder_at(folder.parent_path()), folder)) return;
    }
    std::error_code unreadable;
    add_found(parent, whole, path, fs::is_symlink(path, unreadable));
  }

  void drop_repeats() {
    std::unordered_set<std::string> seen;
    std::erase_if(walk_.paths, [&](const Path& path) { return !seen.insert(absolute(path.path)).second; });
  }

  Walk finish() && {
    for (Path& path : walk_.paths)
      path.is_patch = !walk_.kustomizations.empty() && walk_.kustomizations.is_patch(real_path(path.path));
    for (const Path& path : walk_.paths) {
      const std::string_view name = std::string_view(path.path).substr(path.path.rfind('/') + 1);
      if (name == "Chart.yaml" || contains(kKustomizationNames, name)) walk_.renderable.push_back(path.path);
    }
    return std::move(walk_);
  }

 private:
  struct Folder {
    Folder* parent = nullptr;  // null at the top of a repository
    fs::path path;
    std::optional<PathPatterns> ignored;  // read when a path is first held against it
    bool holds_chart_templates = false;
    bool holds_chainsaw_test = false;  // its files are patches and assertions, under any names
  };

  fs::path absolute(const std::string& path) const {
    const fs::path whole = (here_ / path).lexically_normal();
    return whole.has_filename() ? whole : whole.parent_path();
  }

  // `folder` is spelt as the user will see it, and `whole` is absolute.
  void add_contents(const std::string& folder, const fs::path& whole) {
    std::error_code error;
    const std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
    if (error) throw std::system_error(error, "cannot read " + folder);
    Folder& here = folder_at(whole, &entries);
    for (const fs::directory_entry& entry : entries) {
      const fs::path name = entry.path().filename();
      const std::string& path = folder == "." ? name.native() : entry.path().native();
      if (entry.is_directory(error)) {
        if (!entry.is_symlink(error) && !skips_folder(here, whole / name)) add_contents(path, whole / name);
      } else if ((path.ends_with(".yaml") || path.ends_with(".yml") || path.ends_with(".json") ||
                  name.native() == "Kustomization") &&
                 entry.is_regular_file(error)) {
        add_found(here, whole / name, path, entry.is_symlink(error));
      }
    }
  }

  // `entries` spare a system call for each name, where the folder has been listed.
  Folder& folder_at(const fs::path& path, const std::vector<fs::directory_entry>* entries = nullptr) {
    const auto holds = [&](const std::string& name) {
      const auto is_it = [suffix = '/' + name](const fs::directory_entry& entry) {
        return entry.path().native().ends_with(suffix);
      };
      return entries == nullptr ? is_there(path / name) : std::ranges::any_of(*entries, is_it);
    };
    const auto [known, is_new] = folders_.try_emplace(path.native());
    Folder& folder = known->second;
    if (!is_new) return folder;
    if (path.has_relative_path() && !holds(".git")) folder.parent = &folder_at(path.parent_path());
    folder.holds_chart_templates = (folder.parent != nullptr && folder.parent->holds_chart_templates) ||
                                   (path.filename() == "templates" && is_there(path.parent_path() / "Chart.yaml"));
    folder.holds_chainsaw_test = holds("chainsaw-test.yaml");
    folder.path = path;
    if (!holds(".gitignore")) folder.ignored.emplace();
    for (const char* name : kKustomizationNames) {
      if (holds(name)) walk_.kustomizations.add(path / name);
    }
    return folder;
  }

  bool is_excluded(Folder& parent, const fs::path& path, bool is_folder) {
    std::optional<bool> excluded = settings_.nearest(parent.path).excluded.excludes(path, is_folder);
    for (Folder* folder = &parent; !excluded && folder != nullptr; folder = folder->parent) {
      if (!folder->ignored) {
        folder->ignored.emplace(folder->path, split(read_file(folder->path / ".gitignore"), '\n'));
      }
      excluded = folder->ignored->excludes(path, is_folder);
    }
    walk_.excluded += excluded == true ? 1 : 0;
    return excluded == true;
  }

  bool skips_folder(Folder& parent, const fs::path& path) {
    return path.filename().native().starts_with('.') || is_excluded(parent, path, true);
  }

  void add_found(Folder& parent, const fs::path& whole, const std::string& path, bool is_link) {
    if (is_excluded(parent, whole, false)) return;
    if (parent.holds_chart_templates) {
      ++walk_.chart_templates;
    } else if (parent.holds_chainsaw_test || is_test_assertion(whole)) {
      ++walk_.excluded;
    } else {
      walk_.paths.push_back({.path = path, .named = false, .leads_out = is_link && !is_within(real_path(path), root_)});
    }
  }

  SettingsFiles& settings_;
  const fs::path here_ = fs::current_path();
  fs::path root_;  // the folder that the user asked for
  std::map<std::string, Folder> folders_;
  Walk walk_;
};

}  // namespace

Walk walk(const std::vector<std::string>& arguments, SettingsFiles& settings, bool as_if_found) {
  Walker walker(settings);
  for (const std::string& argument : arguments) {
    std::error_code unreadable;
    argument != "-" && fs::is_directory(argument, unreadable) ? walker.add_folder(argument)
                                                              : walker.add_named(argument, as_if_found);
  }
  if (arguments.size() > 1) walker.drop_repeats();
  return std::move(walker).finish();
}

}  // namespace usher::inspect::files
