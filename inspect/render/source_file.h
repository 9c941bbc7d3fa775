#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "document/locator.h"
#include "document/tree.h"

namespace usher::inspect::render {

class SourceFile;

// Some bytes of a file that went into a rendering.
struct Origin {
  SourceFile* file = nullptr;
  std::size_t begin = 0;
  std::size_t end = 0;
};

struct SourceDocument {
  SourceFile* file = nullptr;
  std::size_t offset = 0;  // of its text in the file's
  document::Tree tree;

  // The value if it is a scalar, and else its key, or its start if it has none.
  Origin origin_of(const Value& node, bool at_key = false) const;
};

class SourceFile {
 public:
  SourceFile(std::filesystem::path own_path, std::string own_text)
      : path(std::move(own_path)), text(std::move(own_text)), locator(text) {}
  SourceFile(const SourceFile&) = delete;
  SourceFile& operator=(const SourceFile&) = delete;

  // In order. One that does not parse has no root.
  const std::deque<SourceDocument>& documents() { return documents_in(text); }
  // The same for a part of the text, such as a patch that is written inline.
  const std::deque<SourceDocument>& documents_in(std::string_view part);

  const std::filesystem::path path;
  const std::string text;
  document::Locator locator;

 private:
  std::map<const char*, std::deque<SourceDocument>> by_start_;
};

// Reads each file once.
class SourceFiles {
 public:
  // A file that cannot be read is taken for empty: the finding is then reported without its line.
  SourceFile& at(const std::filesystem::path& path);

 private:
  std::map<std::filesystem::path, SourceFile> files_;
};

}  // namespace usher::inspect::render
