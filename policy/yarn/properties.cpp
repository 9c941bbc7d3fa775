#include <fmt/core.h>
#include <pugixml.hpp>

#include <stdexcept>

#include "base/text.h"
#include "policy/setting.h"
#include "policy/yarn/configuration.h"

namespace usher::policy::yarn {
namespace {

// Hadoop takes an attribute as well as an element.
std::string part_of(const pugi::xml_node& property, const char* name) {
  std::string text = property.attribute(name).value();
  for (const pugi::xml_node& piece : property.child(name).children()) text += piece.value();
  return text;
}

}  // namespace

Properties::Properties(std::string_view xml, std::string_view file) {
  pugi::xml_document document;
  const auto parsed = document.load_buffer(xml.data(), xml.size(), pugi::parse_default | pugi::parse_ws_pcdata);
  const auto place_of = [&](std::ptrdiff_t offset) { return position_in(xml, static_cast<std::size_t>(offset), file); };
  if (!parsed) place_of(parsed.offset).fail("invalid XML: " + lower(parsed.description()));
  const pugi::xml_node top = document.document_element();
  if (std::string_view(top.name()) != "configuration") {
    place_of(top.offset_debug())
        .fail(fmt::format("the top element is {}, where a capacity-scheduler.xml has \"configuration\"",
                          quote(top.name())));
  }
  for (const pugi::xml_node& element : top.children()) {
    const std::string_view tag = element.name();
    if (tag.ends_with("include")) {
      place_of(element.offset_debug()).fail("usher follows no include; paste that file's properties in its place");
    }
    std::string value = part_of(element, "value");
    if (tag != "property" || value.empty()) continue;
    values_[std::string(trim(part_of(element, "name")))] = std::move(value);
  }
}

const std::string* Properties::find(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? nullptr : &found->second;
}

std::string_view Properties::text(std::string_view name) const {
  const std::string* value = find(name);
  return value == nullptr ? std::string_view() : trim(*value);
}

bool Properties::is_true(std::string_view name) const { return lower(text(name)) == "true"; }

std::vector<std::string_view> entries_of(std::string_view list) {
  std::vector<std::string_view> entries;
  for (const std::string_view entry : split(list, ',')) {
    if (!trim(entry).empty()) entries.push_back(trim(entry));
  }
  return entries;
}

}  // namespace usher::policy::yarn
