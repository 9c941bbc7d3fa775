#include "inspect/render/source_file.h"

#include <stdexcept>

#include "base/file.h"
#include "inspect/files/paths.h"

namespace usher::inspect::render {

Origin SourceDocument::origin_of(const Value& node, bool at_key) const {
  const document::Token* key = tree.key_token(node);
  const bool shows_key = key != nullptr && (at_key || node.is_object() || node.is_array() || !node.is_set());
  const document::Token& token = shows_key ? *key : tree.token(node);
  return {file, offset + token.content, offset + token.end};
}

const std::deque<SourceDocument>& SourceFile::documents_in(std::string_view part) {
  const auto [known, is_new] = by_start_.try_emplace(part.data());
  if (!is_new) return known->second;
  for (const document::Piece& piece : document::split_documents(part)) {
    SourceDocument& added = known->second.emplace_back();
    added.file = this;
    added.offset = static_cast<std::size_t>(piece.text.data() - text.data());
    added.tree.read(piece);
  }
  return known->second;
}

SourceFile& SourceFiles::at(const std::filesystem::path& path) {
  const std::filesystem::path real = files::real_path(path);
  if (const auto known = files_.find(real); known != files_.end()) return known->second;
  std::string text;
  try {
    text = read_file(real);
  } catch (const std::runtime_error&) {
    text.clear();
  }
  return files_.try_emplace(real, real, std::move(text)).first->second;
}

}  // namespace usher::inspect::render
