#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace usher::inspect::files {

// Patterns as .gitignore has them, relative to one folder.
class PathPatterns {
 public:
  PathPatterns() = default;
  PathPatterns(const std::filesystem::path& folder, const std::vector<std::string_view>& lines);

  bool empty() const { return patterns_.empty(); }
  // What the last matching pattern says of this absolute path, if one matches. Its folders are not looked at.
  std::optional<bool> excludes(const std::filesystem::path& path, bool is_folder) const;

 private:
  struct Pattern {
    std::shared_ptr<const re2::RE2> expression;
    bool is_negated = false;
    bool only_folders = false;
  };

  std::filesystem::path folder_;
  std::vector<Pattern> patterns_;
};

}  // namespace usher::inspect::files
