#include "inspect/files/walk.h"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "base/file.h"
#include "base/text.h"
#include "document/objects.h"

namespace usher::inspect::files {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  std::error_code unreadable;
  return fs::exists(path, unreadable);
}

class Walker {
 public:
  explicit Walker(const PathPatterns& excluded) : excluded_(excluded) {}

  void add_folder(const std::string& argument) {
    const std::size_t first = walk_.paths.size();
    add_contents(argument);
    std::ranges::sort(std::span(walk_.paths).subspan(first), {}, &Path::path);
  }

  void add_named(const std::string& path, bool as_if_found) {
    folder_at(absolute(path).parent_path());
    if (!as_if_found || path == "-") return walk_.paths.push_back({path});
    fs::path folder = here_;
    for (const fs::path& name : absolute(path).parent_path().lexically_relative(here_)) {
      folder = (folder / name).lexically_normal();
      if (name != "." && name != ".." && skips_folder(folder)) return;
    }
    add_found(path);
  }

  Walk finish() && {
    std::unordered_set<std::string> seen;
    std::erase_if(walk_.paths, [&](const Path& path) { return !seen.insert(path.path).second; });

    for (Path& path : walk_.paths) path.is_patch = !patches_.empty() && patches_.contains(absolute(path.path));
    return std::move(walk_);
  }

 private:
  struct Folder {
    Folder* parent = nullptr;  // null at the top of a repository
    fs::path path;
    std::optional<PathPatterns> ignored;  // read when a path is first held against it
    bool holds_chart_templates = false;
  };

  fs::path absolute(const std::string& path) const {
    const fs::path whole = (here_ / path).lexically_normal();
    return whole.has_filename() ? whole : whole.parent_path();
  }

  void add_contents(const std::string& folder) {
    std::error_code error;
    const std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
    if (error) throw std::system_error(error, "cannot read " + folder);
    folder_at(absolute(folder), &entries);
    for (const fs::directory_entry& entry : entries) {
      const std::string path = folder == "." ? entry.path().filename() : entry.path();
      if (entry.is_directory(error)) {
        if (!entry.is_symlink(error) && !skips_folder(absolute(path))) add_contents(path);
      } else if ((path.ends_with(".yaml") || path.ends_with(".yml") || path.ends_with(".json")) &&
                 entry.is_regular_file(error)) {
        add_found(path);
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
    folder.path = path;
    if (!holds(".gitignore")) folder.ignored.emplace();
    for (const char* name : {"kustomization.yaml", "kustomization.yml", "Kustomization"}) {
      if (holds(name)) note_patches(path / name);
    }
    return folder;
  }

  void note_patches(const fs::path& kustomization) {
    const auto note = [&](const Value& settings) {
      for (const std::string_view key : {"patches", "patchesStrategicMerge"}) {
        for (const Value& patch : settings[key].items()) {
          patches_.insert(
              (kustomization.parent_path() / (patch.is_string() ? patch : patch["path"]).text()).lexically_normal());
        }
      }
    };
    try {
      document::for_each_object(read_file(kustomization), kustomization.native(), note);
    } catch (const std::runtime_error&) {
      return;  // Its faults are reported when it is checked itself.
    }
  }

  bool is_excluded(const fs::path& path, bool is_folder) {
    std::optional<bool> excluded = excluded_.excludes(path, is_folder);
    for (Folder* folder = &folder_at(path.parent_path()); !excluded && folder != nullptr; folder = folder->parent) {
      if (!folder->ignored) {
        folder->ignored.emplace(folder->path, split(read_file(folder->path / ".gitignore"), '\n'));
      }
      excluded = folder->ignored->excludes(path, is_folder);
    }
    walk_.excluded += excluded == true ? 1 : 0;
    return excluded == true;
  }

  bool skips_folder(const fs::path& path) {
    return path.filename().native().starts_with('.') || is_excluded(path, true);
  }

  void add_found(const std::string& path) {
    const fs::path whole = absolute(path);
    if (is_excluded(whole, false)) return;
    if (folder_at(whole.parent_path()).holds_chart_templates) {
      ++walk_.chart_templates;
    } else {
      walk_.paths.push_back({path, false});
    }
  }

  const PathPatterns& excluded_;
  const fs::path here_ = fs::current_path();
  std::map<std::string, Folder> folders_;
  std::set<fs::path> patches_;
  Walk walk_;
};

}  // namespace

Walk walk(const std::vector<std::string>& arguments, const PathPatterns& excluded, bool as_if_found) {
  Walker walker(excluded);
  for (const std::string& argument : arguments) {
    std::error_code unreadable;
    argument != "-" && fs::is_directory(argument, unreadable) ? walker.add_folder(argument)
                                                              : walker.add_named(argument, as_if_found);
  }
  return std::move(walker).finish();
}

}  // namespace usher::inspect::files
