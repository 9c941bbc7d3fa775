// Each field of the pod schema is written one level too high or too low, in each position there.
// USHER_SEED picks other neighbours for the fields.
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <random>
#include <set>

#include "schema/mismatch.h"
#include "tests/manifest/support.h"
#include "tests/support/catch.h"

namespace usher::testing {
namespace {

using schema::Shape;

// A field, or an item of a list if it has no key.
struct Sample {
  std::string key;
  const schema::Type* type = nullptr;
  std::string scalar;
  std::vector<Sample> children;

  bool is_map() const { return type->shape == Shape::kObject || type->shape == Shape::kMap; }
  bool has(std::string_view name) const { return std::ranges::find(children, name, &Sample::key) != children.end(); }
};

using Way = std::vector<const schema::Field*>;

const schema::Type& item_type(const schema::Type& type) { return type.shape == Shape::kList ? *type.element : type; }

// From the pod template to each field, by the first way that reaches its type.
void find_ways(const schema::Type& type, Way& way, std::set<const schema::Type*>& seen, std::vector<Way>& ways) {
  // The API server writes these.
  constexpr std::array kNotWritten{"managedFields", "ephemeralContainers", "status"};
  if (!seen.insert(&type).second) return;
  for (const schema::Field& field : type.fields) {
    if (contains(kNotWritten, field.name)) continue;
    way.push_back(&field);
    ways.push_back(way);
    find_ways(item_type(*field.type), way, seen, ways);
    way.pop_back();
  }
}

class SampleMaker {
 public:
  explicit SampleMaker(unsigned seed) : random_(seed) {}

  // It has the fields on `way`, those that are required, and a few neighbours.
  Sample make(std::string_view key, const schema::Type& type, std::span<const schema::Field* const> way,
              int depth = 0) {
    Sample sample{std::string(key), &type};
    if (type.shape == Shape::kList) sample.children.push_back(make("", *type.element, way, depth));
    if (type.shape == Shape::kMap)
      sample.children.push_back(
          make(type.element->shape == Shape::kQuantity ? "cpu" : "example.com/a", *type.element, {}));
    for (const schema::Field& field : type.fields) {
      const bool is_on_way = !way.empty() && way.front() == &field;
      const bool is_needed =
          field.required || field.name == "spec" || (field.name == "image" && field.type->is_scalar());
      const bool is_neighbour = way.size() <= 2 && depth < 2 && random_() % type.fields.size() < 2;
      if (is_on_way || is_needed || (is_neighbour && field.name != "managedFields"))
        sample.children.push_back(is_on_way ? make(field.name, *field.type, way.subspan(1))
                                            : make(field.name, *field.type, {}, depth + 1));
    }
    if (type.shape == Shape::kObject) std::ranges::shuffle(sample.children, random_);
    if (sample.children.empty()) sample.scalar = scalar(type);
    return sample;
  }

 private:
  std::string scalar(const schema::Type& type) {
    if (!type.choices.empty() && !type.choices.front().empty()) return std::string(type.choices.front());
    if (type.shape == Shape::kBoolean) return "true";
    if (type.shape == Shape::kString) return fmt::format("word{}", ++count_);
    return type.is_scalar() ? std::to_string(++count_) : "{}";
  }

  std::mt19937 random_;
  int count_ = 0;
};

// `lead` is what stands before the sample on its first line.
void write_sample(const Sample& sample, const std::string& lead, std::size_t list_indent, std::string& text) {
  const std::string blank(lead.size(), ' ');
  if (sample.children.empty()) {
    text +=
        lead + (sample.key.empty() ? "" : sample.key + ": ") + (sample.scalar.empty() ? "{}" : sample.scalar) + "\n";
    return;
  }
  if (!sample.key.empty()) text += lead + sample.key + ":\n";
  for (const Sample& child : sample.children) {
    std::string inner = blank + "  ";
    if (sample.key.empty()) inner = &child == sample.children.data() ? lead : blank;
    if (child.key.empty()) inner = blank + std::string(list_indent, ' ') + "- ";
    write_sample(child, inner, list_indent, text);
  }
}

std::string as_job(const Sample& pod, std::size_t list_indent) {
  std::string text = "apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: a\nspec:\n";
  write_sample(pod, "  ", list_indent, text);
  return text;
}

Sample& map_of(Sample& field) { return field.type->shape == Shape::kList ? field.children.front() : field; }

// The pod with the field at the end of `way` in each position of the map around its own, and of the maps beside it.
template <class Visit>
void for_each_move(Sample pod, const Way& way, Visit visit) {
  Sample* outer = nullptr;
  Sample* holder = &pod;
  for (const schema::Field* step : std::span(way).first(way.size() - 1))
    outer = std::exchange(holder, &map_of(*std::ranges::find(holder->children, step->name, &Sample::key)));
  const auto place = std::ranges::find(holder->children, way.back()->name, &Sample::key);
  const Sample field = std::move(*place);
  holder->children.erase(place);
  std::vector<Sample*> homes;
  if (outer != nullptr) homes.push_back(outer);
  for (Sample& child : holder->children) {
    if (map_of(child).is_map()) homes.push_back(&map_of(child));
  }
  // The map around comes last, since changing it moves the others in memory.
  std::ranges::reverse(homes);
  for (Sample* home : homes) {
    for (std::ptrdiff_t at = 0; !home->has(field.key) && at <= std::ssize(home->children); ++at) {
      home->children.insert(home->children.begin() + at, field);
      visit(pod);
      home->children.erase(home->children.begin() + at);
    }
  }
}

bool is_same_object(const std::string& left, const std::string& right) {
  document::Tree one;
  document::Tree other;
  one.read({left});
  other.read({right});
  return same_data(one.root(), other.root());
}

}  // namespace

TEST_CASE("a field that is one level off is put back or left alone", "[property][moved]") {
  const char* seed = std::getenv("USHER_SEED");
  SampleMaker maker(static_cast<unsigned>(parse_integer(seed != nullptr ? seed : "1").value()));
  const schema::Type& pod_type = schema::type_named("PodTemplateSpec");
  std::vector<Way> ways;
  std::set<const schema::Type*> seen;
  Way start;
  find_ways(pod_type, start, seen, ways);
  int moves = 0;
  int restored = 0;
  for (std::size_t at = 0; at < ways.size(); ++at) {
    const Sample pod = maker.make("template", pod_type, ways[at]);
    const std::size_t list_indent = at % 2 * 2;
    const std::string sound = as_job(pod, list_indent);
    for_each_move(pod, ways[at], [&](const Sample& changed) {
      const std::string moved = as_job(changed, list_indent);
      const std::string repaired = fixed(moved);
      ++moves;
      if (repaired == moved) return;
      INFO(ways[at].back()->name << " moved:\n" << moved << "repaired:\n" << repaired);
      const bool is_restored = is_same_object(repaired, sound);
      CHECK(is_restored);
      restored += is_restored ? 1 : 0;
    });
  }
  fmt::print("{} fields, {} moves, {} restored\n", ways.size(), moves, restored);
  CHECK(ways.size() > 400);
  CHECK(restored * 10 > moves);
}

TEST_CASE("only what looks like a node label gets a nodeSelector", "[repair]") {
  const std::string pod =
      "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  containers:\n  - name: a\n    image: b\n";
  const std::string tolerating = pod + "  tolerations:\n  - key: a\n    operator: Exists\n";
  for (const std::string label : {"cloud.google.com/gke-accelerator: l4", "disktype: ssd", "example.com/rack: a"})
    CHECK(fixed(fmt::format("{}    {}\n", tolerating, label)) ==
          fmt::format("{}  nodeSelector:\n    {}\n", tolerating, label));
  for (const std::string stray :
       {"privileged: true", "gpuType: a100", "accelerator: a100", "nvidia.com/gpu: 1", "a.io/b: c"})
    CHECK(fixed(fmt::format("{}    {}\n", pod, stray)) == fmt::format("{}    {}\n", pod, stray));
  const std::string secured = pod + "  securityContext:\n    runAsUser: 1\n    privileged: true\n";
  CHECK(fixed(secured) == secured);
  const std::string selecting = pod + "  nodeSelector:\n    a: b\n";
  for (const std::string stray : {"privileged: true", "gpuType: a100", "nvidia.com/gpu: 1"})
    CHECK(fixed(fmt::format("{}  {}\n", selecting, stray)) == fmt::format("{}  {}\n", selecting, stray));
}

}  // namespace usher::testing
