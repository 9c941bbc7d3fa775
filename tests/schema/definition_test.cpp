#include "schema/definition.h"

#include <fmt/core.h>

#include "base/json.h"
#include "schema/mismatch.h"
#include "schema/rows.h"
#include "tests/support/catch.h"

namespace usher::schema {
namespace {

// The root type of one OpenAPI schema, beside a built-in one.
struct Defined {
  explicit Defined(const std::string& json, const Type* built_in = nullptr) {
    Rows made;
    const std::string root = made.add_root(parse_json(json).root());
    rows = made.all();
    type = &definition.emplace(rows).read(root, built_in);
  }

  // "KEY:KIND" for each mismatch.
  std::string faults(const std::string& json, Terms terms = {.decoder = Decoder::kCrd}) const {
    constexpr std::array kKinds{"unknown", "type", "choice", "missing", "null"};
    const Document object = parse_json(json);
    Comparison comparison;
    comparison.add(object.root(), *type, terms);
    std::string text;
    for (const Mismatch& mismatch : comparison.mismatches) {
      text += fmt::format("{}:{} ", mismatch.value->key(), kKinds.at(static_cast<std::size_t>(mismatch.kind)));
    }
    return std::string(trim(text));
  }

  std::vector<std::string> rows;
  std::optional<Definition> definition;
  const Type* type = nullptr;
};

std::string object_schema(std::string_view properties, std::string_view more = {}) {
  return fmt::format(R"({{"type": "object", {} "properties": {{{}}}}})", more, properties);
}

std::string with_spec(std::string_view properties, std::string_view more = {}) {
  return object_schema(R"("spec": )" + object_schema(properties, more));
}

constexpr std::string_view kOpen = R"("x-kubernetes-preserve-unknown-fields": true,)";

}  // namespace

TEST_CASE("a CRD leaves names and types only, and equal types share a row") {
  const std::string pair = object_schema(R"("a": {"type": "string", "description": "long", "maxLength": 3},
      "b": {"type": "array", "items": {"x-kubernetes-int-or-string": true, "pattern": "[KMGTPE]i"}},
      "c": {"type": "string", "enum": ["On", "Off"]}, "d": {"type": "integer", "default": 1})",
                                         R"("required": ["a", "d"],)");
  const Defined defined(
      with_spec(fmt::format(R"("one": {0}, "two": {{"type": "object", "additionalProperties": {0}}})", pair)));
  CHECK(defined.rows == std::vector<std::string>{"a!=s b=[q c=On|Off| d=i", "one=0 two={0",
                                                 "apiVersion=s kind=s metadata=ObjectMeta spec=1 status=any"});
  CHECK(defined.faults(R"({"metadata": {"name": "x"}, "spec": {"one": {"a": "x", "b": [1, "2Gi"]}}})").empty());
  CHECK(defined.faults(R"({"spec": {"one": {"c": "Of", "d": "1"}, "three": 3}})") ==
        "c:choice d:type one:missing three:unknown");
}

TEST_CASE("a type may have any number of fields") {
  std::string properties = R"("last": {"type": "boolean"})";
  for (int i = 0; i < 1000; ++i) properties += fmt::format(R"(, "field{}": {{"type": "integer"}})", i);
  CHECK(Defined(with_spec(properties))
            .faults(R"({"spec": {"field0": 1, "field999": "x", "last": true, "field1000": 1}})") ==
        "field999:type field1000:unknown");
}

TEST_CASE("a CRD's copy of a pod spec has its own fields, and Kubernetes' name, number and choices") {
  const std::string pod = object_schema(R"("spec": )" + object_schema(R"("restartPolicy": {"type": "string"},
      "containers": {"type": "array", "items": {"x-kubernetes-preserve-unknown-fields": true}}, "newer": {"type": "string"})"));
  const Defined defined(with_spec(R"("submitterPodTemplate": )" + pod), type_of("ray.io/v1", "RayJob"));
  const Type& spec = *defined.type->field("spec")->type->field("submitterPodTemplate")->type->field("spec")->type;
  CHECK(spec.name == "PodSpec");
  CHECK(spec.number == type_named("PodSpec").number);
  const std::string object = R"({"spec": {"submitterPodTemplate": {"spec": {"restartPolicy": "Nevr", "newer": "x",
      "hostname": "h", "containers": [{"name": "a", "image": 1}]}}}})";
  CHECK(defined.faults(object) == "restartPolicy:choice hostname:unknown image:type");
  // The containers are an open part.
  CHECK(defined.faults(object, {.is_accepted = true}) == "restartPolicy:choice image:type");
}

TEST_CASE("where a CRD is open, the built-in type stands in for what it does not state") {
  const std::string schema = with_spec(R"("suspend": {"type": "string"})", kOpen);
  const std::string object = R"({"spec": {"suspend": "yes", "entrypoint": 1, "other": 1}})";
  CHECK(Defined(schema, type_of("ray.io/v1", "RayJob")).faults(object, {.is_accepted = true}) ==
        "entrypoint:type other:unknown");
  CHECK(Defined(schema).faults(object).empty());
}

TEST_CASE("rows that name a later row, or none, are refused") {
  for (const char* row : {"a=0", "a=1", "a=[-1", "a=Pod"}) {
    CHECK_THROWS_WITH(Definition({row}).read("0", nullptr), testing::says("which it lacks"));
  }
}

}  // namespace usher::schema
