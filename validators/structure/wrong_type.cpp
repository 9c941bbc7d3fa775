#include <unordered_set>

#include "base/json.h"
#include "validators/config/config.h"
#include "validators/rule_kit.h"
#include "validators/structure/string_maps.h"
#include "validators/structure/unknown_choice.h"

namespace usher::validators {
namespace {

using schema::Shape;

std::string_view shape_noun(Shape shape) {
  constexpr auto kNouns = std::to_array<std::string_view>(
      {"anything", "a string", "a whole number", "a number", "true or false", "a whole number or a string",
       "a quantity, such as 2, 500m or 16Gi", "a list", "a map", "a map"});
  return kNouns.at(static_cast<std::size_t>(shape));
}

// 16GB and 16 gi mean 16G and 16Gi.
std::string as_quantity(std::string_view text) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
  std::string unit = lower(trim(text.substr(digits)));
  if (unit.ends_with('b')) unit.pop_back();
  if (!unit.empty() && unit != "k") unit[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(unit[0])));
  const std::string quantity = std::string(text.substr(0, digits)) + unit;
  return Quantity::parse(quantity) ? quantity : std::string(digits > 0 ? text.substr(0, digits) : "");
}

bool is_octal_file_mode(const Value& value) {
  const std::string_view text = value.string();
  return (value.key() == "mode" || value.key() == "defaultMode") && text.size() == 4 && text[0] == '0' &&
         text.find_first_not_of("01234567") == std::string_view::npos;
}

void advise_type(const Value& value, const schema::Type& expected, Finding& finding, Report& report) {
  const std::string text = lower(value.text());
  const bool is_scalar = !value.is_array() && !value.is_object();
  if (is_scalar && !value.is_string() && (expected.shape == Shape::kString || expected.shape == Shape::kQuantity)) {
    // By now 3.10 has become 3.1, so the remedy names no value. A file's hint gets the spelling that it has.
    finding.hint = "put the value in quotes, spelt as you meant it, as in " + quote(value.text());
    report.remedy("put the value in quotes, spelt as you meant it")
        .quote(value)
        .sure(expected.choices.empty() && (expected.shape == Shape::kString || Quantity::parse(value.text())));
  } else if (expected.shape == Shape::kInteger && is_octal_file_mode(value)) {
    report.write_octal(value, value.text().substr(1));
  } else if (value.is_string() && ((expected.shape == Shape::kInteger && parse_integer(text)) ||
                                   (expected.shape == Shape::kBoolean && (text == "true" || text == "false")))) {
    report.write_json(value, expected.shape == Shape::kInteger ? std::to_string(*parse_integer(text)) : text);
  } else if (expected.shape == Shape::kQuantity && !as_quantity(value.text()).empty()) {
    report.write(value, as_quantity(value.text()));
  } else if (expected.shape == Shape::kList && has_shape(value, *expected.element)) {
    report.remedy("make it an item of a list, with \"- \" in front").set_json(value, '[' + to_json(value) + ']');
  } else if (value.size() == 1 && value.is_array() && has_shape(*value.items().begin(), expected)) {
    report.remedy("write it without the dash").set_json(value, to_json(*value.items().begin()));
  } else {
    report.remedy(fmt::format("write {} here{}", shape_noun(expected.shape),
                              is_scalar ? "" : ", or check the indentation below"));
  }
}

void check_wrong_type(const Subject& subject, Report& report) {
  if (subject.mismatches().empty()) return;
  // In a workload, the rule about invalid pods reports these.
  if (is_config(subject)) report_unknown_choices(subject, report);
  // These have rules of their own.
  std::unordered_set<const Value*> string_maps;
  for_each_string_map(subject, [&](const Value& map) { string_maps.insert(&map); });
  for (const schema::Mismatch& mismatch : subject.mismatches()) {
    const Value& value = *mismatch.value;
    if (mismatch.kind != schema::Mismatch::Kind::kWrongType || string_maps.contains(&value) ||
        string_maps.contains(value.parent()))
      continue;
    const Shape shape = mismatch.expected->shape;
    const std::string name =
        value.key().empty() ? fmt::format("an item of \"{}\"", mismatch.field->name) : quote(value.key());
    std::string message =
        shape == Shape::kQuantity && value.type() == Type::kNumber
            ? fmt::format("{} is a bare decimal, which a Job takes but a {}'s CRD does not", name,
                          subject.workload.kind->name)
            : fmt::format("{} is {}, and must be {}", name, value.is_string() ? quote(value.text()) : type_noun(value),
                          shape_noun(shape));
    advise_type(value, *mismatch.expected, report.error(value, std::move(message)), report);
  }
}

}  // namespace

extern constinit const Rule kWrongTypeRule{
    .id = "structure/wrong-type",
    .judges = Judges::kAnyObject,
    .is_about_form = true,
    .is_general = true,
    .summary = "A field holds another type of value than its schema says.",
    .explanation =
        "The usual ones are a number as a variable's value, one string where a list belongs, and a unit such as `GB` "
        "that is no quantity's. A CRD also refuses a bare decimal such as `cpu: 0.5`, which a Job takes.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: train}
 spec:
   containers:
     - name: main
       image: trainer
       env:
-        - {name: EPOCHS, value: 10}
+        - {name: EPOCHS, value: "10"}
)"},
    .check = check_wrong_type,
};

}  // namespace usher::validators
