#include "manifest/inside_string.h"

#include <algorithm>
#include <array>

#include "document/layout.h"
#include "workload/embedded_yaml.h"

namespace usher::manifest {
namespace {

FieldPath steps_after(const FieldPath& path, std::size_t skipped) {
  FieldPath rest;
  for (const FieldPath::Step& step : std::span(path.steps()).subspan(skipped)) {
    const auto* key = std::get_if<std::string>(&step);
    rest = key != nullptr ? std::move(rest).child(*key) : rest.item(std::get<std::size_t>(step));
  }
  return rest;
}

// The offset in `file` of an offset in the string that `token` is.
std::optional<std::size_t> offset_in_file(std::string_view file, const document::Token& token, std::size_t offset) {
  const std::string_view string = token.text;
  if (file[token.content] != '|') {
    const std::size_t start = token.written_in(file).find(string);
    return start == std::string_view::npos ? std::nullopt : std::optional(token.content + start + offset);
  }
  std::size_t line = document::next_line(file, token.content);
  for (auto skipped = std::ranges::count(string.substr(0, offset), '\n'); skipped > 0; --skipped) {
    line = document::next_line(file, line);
  }
  // In the file the line has the block's indentation in front, so count from its end.
  const std::string_view rest = string.substr(offset, document::line_end(string, offset) - offset);
  const std::size_t end = document::line_end(file, line);
  return file.substr(line, end - line).ends_with(rest) ? std::optional(end - rest.size()) : std::nullopt;
}

}  // namespace

std::optional<std::pair<std::size_t, std::size_t>> find_inside_string(std::string_view text, const document::Tree& tree,
                                                                      const Value& object, const FieldPath& path,
                                                                      bool at_key) {
  const Value& string = path.nearest(object);
  if (!string.is_string() || path.find(object).exists()) return std::nullopt;
  // Parameters in other brackets need no quotes, so they do not change how the text parses.
  const std::array<ParameterSyntax, 2> parameters{{{"{{", "}}"}, {"${", "}"}}};
  const EmbeddedYaml embedded(string.text(), parameters);
  const document::Tree& inner = embedded.tree();
  if (!inner.root().is_object()) return std::nullopt;

  const FieldPath rest = steps_after(path, FieldPath::of(string, object).steps().size());
  const Value& field = rest.nearest(inner.root());
  const document::Token* token = &inner.token(field);
  const bool shows_key = at_key || !rest.find(inner.root()).exists() || token->style == document::Style::kBlock;
  if (shows_key && inner.key_token(field) != nullptr) token = inner.key_token(field);
  const auto begin = offset_in_file(text, tree.tape.resolved(string.origin()), token->content);
  if (!begin) return std::nullopt;
  return std::pair(*begin,
                   std::min<std::size_t>(*begin + token->end - token->content, document::line_end(text, *begin)));
}

}  // namespace usher::manifest
