#include "inspect/files/kustomization.h"

#include <algorithm>
#include <stdexcept>

#include "base/file.h"
#include "base/text.h"
#include "document/objects.h"
#include "inspect/files/paths.h"
#include "manifest/placeholders.h"

namespace usher::inspect::files {
namespace {

namespace fs = std::filesystem;

// Kustomize tries these forms as an address first, even where a folder has the same name.
bool is_remote(std::string_view entry) {
  const std::string text = lower(entry);
  const std::string_view first = std::string_view(text).substr(0, text.find('/'));
  return first.starts_with("github.com") || first.find_first_of("@:") != std::string_view::npos;
}

bool is_written_inline(std::string_view entry) {
  return entry.find('\n') != std::string_view::npos || entry.starts_with('{');
}

class KustomizationReader {
 public:
  explicit KustomizationReader(const fs::path& file) : folder_(file.parent_path()) {
    for_each_in(file, [&](const Value& kustomization) { read(kustomization); });
  }

  Kustomization result;

 private:
  // A kustomization may be a template itself.
  static void for_each_in(const fs::path& file, const std::function<void(const Value&)>& visit) {
    const manifest::MaskedTemplate masked(read_file(file));
    document::for_each_object(masked.text(), file.native(), visit);
  }

  // An entry is a path, or a map with one. Nothing for one that is remote or written inline.
  std::optional<fs::path> local_path(const Value& entry) {
    const std::string_view text = (entry.is_object() ? entry["path"] : entry).text();
    if (text.empty() || is_written_inline(text)) return std::nullopt;
    if (!is_remote(text)) return real_path(folder_ / text);
    result.remote.emplace_back(text);
    return std::nullopt;
  }

  void add(const Value& entry, std::vector<fs::path>& paths) {
    if (std::optional<fs::path> path = local_path(entry)) paths.push_back(std::move(*path));
  }

  void read(const Value& kustomization) {
    for (const std::string_view key : {"resources", "bases", "components"}) {
      for (const Value& entry : kustomization[key].items()) add(entry, result.resources);
    }
    for (const Value& entry : kustomization["components"].items()) {
      if (!is_remote(entry.text())) add(entry, result.components);
    }
    for (const std::string_view key : kPatchKeys) {
      for (const Value& entry : kustomization[key].items()) add(entry, result.patches);
    }
    for (const std::string_view key : {"generators", "transformers", "validators"}) {
      for (const Value& entry : kustomization[key].items()) {
        if (is_written_inline(entry.text())) {
          document::for_each_object(entry.text(), (folder_ / key).native(),
                                    [&](const Value& one) { read_transformer(one); });
        } else if (const std::optional<fs::path> path = local_path(entry)) {
          read_transformers(*path);
        }
      }
    }
    note_other_files(kustomization);
  }

  // A folder's resources are the transformers.
  void read_transformers(const fs::path& path) {
    if (std::ranges::count(result.transformers, path) > 0 || !is_there(path)) return;
    result.transformers.push_back(path);
    const std::optional<fs::path> file = kustomization_in(path);
    if (!file) return for_each_in(path, [&](const Value& one) { read_transformer(one); });
    for_each_in(*file, [&](const Value& inner) {
      note_addresses_in(inner);
      for (const std::string_view key : {"resources", "bases"}) {
        for (const Value& entry : inner[key].items()) read_transformers(real_path(path / entry.text()));
      }
    });
  }

  void read_transformer(const Value& transformer) {
    if (transformer["kind"].text().starts_with("Patch")) {
      add(transformer["path"], result.patches);
      for (const Value& entry : transformer["paths"].items()) add(entry, result.patches);
    }
    local_path(transformer["targetFilePath"]);
    note_other_files(transformer);
  }

  // Kustomize fetches any file whose name is an address.
  void note_other_files(const Value& holder) {
    for (const std::string_view key : {"crds", "configurations", "replacements", "envs"}) {
      for (const Value& entry : holder[key].items()) local_path(entry);
    }
    local_path(holder["openapi"]);
    local_path(holder["env"]);
    for (const Value& entry : holder["files"].items()) {
      const std::string_view source = entry.text().substr(entry.text().find('=') + 1);  // [KEY=]SOURCE
      if (is_remote(source) || is_remote(entry.text())) result.remote.emplace_back(entry.text());
    }
    for (const std::string_view key : {"configMapGenerator", "secretGenerator"}) {
      for (const Value& generator : holder[key].items()) note_other_files(generator);
    }
  }

  void note_addresses_in(const Value& kustomization) {
    for (const Value& field : kustomization.members()) {
      for (const Value& entry : field.items()) local_path(entry);
    }
    note_other_files(kustomization);
  }

  fs::path folder_;
};

}  // namespace

std::optional<fs::path> kustomization_in(const fs::path& folder) {
  for (const char* name : kKustomizationNames) {
    if (is_there(folder / name)) return folder / name;
  }
  return std::nullopt;
}

Kustomization read_kustomization(const fs::path& file) { return KustomizationReader(file).result; }

std::optional<fs::path> repository_of(const fs::path& file) {
  for (fs::path folder = file.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    if (is_there(folder / ".git")) return folder;
  }
  const fs::path here = fs::current_path();
  return is_within(file, here) ? std::optional(here) : std::nullopt;
}

void Kustomizations::add(const fs::path& file) {
  const auto [known, is_new] = by_folder_.try_emplace(real_path(file.parent_path()));
  if (!is_new) return;
  try {
    known->second = read_kustomization(file);
  } catch (const std::runtime_error&) {
    return;
  }
  patches_.insert(known->second.patches.begin(), known->second.patches.end());
  for (const fs::path& resource : known->second.resources) users_.emplace(resource, known->first);
}

void Kustomizations::add_below(const fs::path& folder) {
  if (!searched_.insert(folder).second) return;
  constexpr std::size_t kMostNames = 20'000;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
  for (std::size_t seen = 0; !error && entry != fs::end(entry) && seen < kMostNames; entry.increment(error), ++seen) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.')) entry.disable_recursion_pending();
    if (contains(kKustomizationNames, name)) add(entry->path());
  }
}

bool Kustomizations::is_patch(const fs::path& file) const {
  if (patches_.contains(file)) return true;
  if (users_.contains(file)) return false;
  const fs::path folder = file.parent_path();
  if (folder.filename() == "patches" && by_folder_.contains(folder.parent_path())) return true;
  const std::string name = lower(file.stem().native());
  return name == "patch" || name.starts_with("patch-") || name.starts_with("patch_") || name.ends_with("-patch") ||
         name.ends_with("_patch") || name.ends_with(".patch");
}

std::string Kustomizations::changes_to(const fs::path& resource) const {
  std::string text;
  std::set<fs::path> read;
  std::set<fs::path> reached;
  for (std::vector<fs::path> open{resource}; !open.empty();) {
    const auto [first, last] = users_.equal_range(open.back());
    open.pop_back();
    for (auto user = first; user != last; ++user) {
      add_changes(user->second, read, text);
      if (reached.insert(user->second).second) open.push_back(user->second);
    }
  }
  return text;
}

void Kustomizations::add_changes(const fs::path& path, std::set<fs::path>& seen, std::string& text) const {
  if (!seen.insert(path).second) return;
  try {
    text += read_file(kustomization_in(path).value_or(path)) + '\n';
  } catch (const std::runtime_error&) {
    return;
  }
  const auto known = by_folder_.find(path);
  if (known == by_folder_.end()) return;
  for (const auto* parts : {&known->second.patches, &known->second.transformers, &known->second.components}) {
    for (const fs::path& part : *parts) add_changes(part, seen, text);
  }
}

}  // namespace usher::inspect::files
