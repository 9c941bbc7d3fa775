#include <fmt/core.h>

#include <new>
#include <utility>

#include "base/text.h"
#include "document/setting.h"
#include "document/yaml_events.h"

namespace usher::document {
namespace {

constexpr std::size_t kMostSettingBytes = std::size_t{8} << 20;
constexpr std::size_t kMostSettings = 300'000;
constexpr std::size_t kDeepestSetting = 100;

// A policy is not read as kubectl reads a manifest: a key beats one that `<<` merges in wherever it stands, a key may
// not occur twice, and a scalar keeps its spelling. So this shares only the parser with document::Tree.
class SettingReader {
 public:
  SettingReader(std::string_view text, std::string_view file) : text_(text.empty() ? "" : text), file_(file) {}

  Setting read() {
    Setting only{.at = {file_}};
    while (advance() != YAML_STREAM_END_EVENT) {
      if (event_.type != YAML_DOCUMENT_START_EVENT) continue;
      advance();
      Setting next = value(0);
      if (!next.given()) continue;
      if (only.given()) next.fail("a second document starts here, and the file may hold only one");
      only = std::move(next);
    }
    return only;
  }

 private:
  Position position_of(const yaml_mark_t& mark) const { return {file_, mark.line + 1, mark.column + 1}; }

  yaml_event_type_t advance() {
    if (events_.next() != nullptr) return event_.type;
    if (parser_.problem == nullptr) throw std::bad_alloc();
    if (parser_.error == YAML_READER_ERROR) position_in(text_, parser_.problem_offset, file_).fail(parser_.problem);
    const std::string context =
        parser_.context == nullptr
            ? ""
            : fmt::format(" ({} that starts on line {})", parser_.context, parser_.context_mark.line + 1);
    position_of(parser_.problem_mark).fail(fmt::format("invalid YAML: {}{}", parser_.problem, context));
  }

  void charge(std::size_t bytes, std::size_t depth) {
    const Position here = position_of(event_.start_mark);
    if (depth > kDeepestSetting) here.fail(fmt::format("values are nested more than {} deep", kDeepestSetting));
    bytes_ += bytes;
    if (++count_ > kMostSettings || bytes_ > kMostSettingBytes) {
      here.fail(fmt::format("the file holds more than {} values or {} MiB, counting what its aliases repeat",
                            kMostSettings, kMostSettingBytes >> 20));
    }
  }

  void charge_copy(const Setting& setting, std::size_t depth) {
    charge(setting.scalar.size() + setting.key.size(), depth);
    for (const Setting& child : setting.children) charge_copy(child, depth + 1);
  }

  Setting value(std::size_t depth) {
    Setting setting{.at = position_of(event_.start_mark)};
    if (event_.type == YAML_ALIAS_EVENT) {
      const std::string_view name = document::view_of(event_.data.alias.anchor);
      const Setting* anchored = find(anchors_, name);
      if (anchored == nullptr) setting.fail(fmt::format("no anchor {} ends before this alias", quote(name)));
      charge_copy(*anchored, depth);
      return *anchored;
    }
    std::string anchor;
    if (event_.type == YAML_SCALAR_EVENT) {
      anchor = document::view_of(event_.data.scalar.anchor);
      read_scalar(setting, depth);
    } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
      anchor = document::view_of(event_.data.sequence_start.anchor);
      charge(0, depth);
      setting.shape = Setting::Shape::kList;
      while (advance() != YAML_SEQUENCE_END_EVENT) setting.children.push_back(value(depth + 1));
    } else {
      anchor = document::view_of(event_.data.mapping_start.anchor);
      read_map(setting, depth);
    }
    if (!anchor.empty()) {
      charge_copy(setting, depth);
      anchors_[anchor] = setting;
    }
    return setting;
  }

  void read_scalar(Setting& setting, std::size_t depth) {
    const auto& scalar = event_.data.scalar;
    charge(scalar.length, depth);
    const std::string_view text(reinterpret_cast<const char*>(scalar.value), scalar.length);
    const bool plain = scalar.plain_implicit != 0;
    if (plain && (text.empty() || text == "~" || text == "null" || text == "Null" || text == "NULL")) return;
    setting.shape = Setting::Shape::kScalar;
    setting.plain = plain;
    setting.scalar = text;
  }

  void read_map(Setting& map, std::size_t depth) {
    charge(0, depth);
    map.shape = Setting::Shape::kMap;
    ByName<std::size_t> lines;
    std::vector<Setting> merged;
    while (advance() != YAML_MAPPING_END_EVENT) {
      const Setting key = value(depth + 1);
      if (key.shape != Setting::Shape::kScalar) key.fail("a key must be a string");
      if (const auto [first, added] = lines.emplace(key.scalar, key.at.line); !added) {
        key.fail(fmt::format("duplicate key {}; it is on line {} too", quote(key.scalar), first->second));
      }
      advance();
      Setting entry = value(depth + 1);
      give_key(entry, key);
      if (!key.plain || key.scalar != "<<") {
        map.children.push_back(std::move(entry));
      } else if (entry.shape == Setting::Shape::kList) {
        merged = std::move(entry.children);
      } else {
        merged.push_back(std::move(entry));
      }
    }
    for (const Setting& source : merged) {
      for (const Setting& entry : source.entries()) {
        if (lines.emplace(entry.key, 0).second) map.children.push_back(entry);
      }
    }
  }

  static void give_key(Setting& entry, const Setting& key) {
    entry.key = key.scalar;
    entry.key_at = key.at;
    if (entry.shape != Setting::Shape::kList) return;
    for (Setting& item : entry.children) item.key = shorten(key.scalar, 40);
  }

  std::string_view text_;
  std::string_view file_;
  document::YamlEvents events_{text_, YAML_ANY_ENCODING};
  const yaml_parser_t& parser_ = events_.parser();
  const yaml_event_t& event_ = events_.latest();
  ByName<Setting> anchors_;
  std::size_t count_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

Setting read_settings(std::string_view text, std::string_view file) { return SettingReader(text, file).read(); }

}  // namespace usher::document
