#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cel/checker.h"
#include "cel/paths.h"
#include "tests/cel/support.h"
#include "tests/support/catch.h"

namespace usher::cel {
namespace {

// "OFFSET: MESSAGE", or nothing.
std::string mistake_in(const std::string& expression) {
  const Shape text{Kind::kString};
  const Shape container{Kind::kMap, nullptr, {{"image", &text}}};
  const Shape containers{Kind::kList, &container};
  const Shape labels{Kind::kMap, &text};
  const Shape object{Kind::kMap, nullptr, {{"name", &text}, {"labels", &labels}, {"containers", &containers}}};
  const Shape* const shapes[] = {&object};
  try {
    check(Program::compile(expression, kObjectName), shapes, Kind::kBool);
  } catch (const Mistake& mistake) {
    return fmt::format("{}: {}", mistake.offset, mistake.what());
  }
  return {};
}

}  // namespace

TEST_CASE("a mistake is found before any run, with its place") {
  const auto [expression, expected] = GENERATE(table<std::string, std::string>({
      {"object.name = 'a'", "12: there is no such operator: write =="},
      {"object.name == 'a", "15: this string is not closed"},
      {"(true", "5: expected \")\", and found the end of the expression"},
      {"true and false", "5: expected an operator, and found \"and\""},
      {"objct.name == ''", "0: unknown name \"objct\"; did you mean \"object\"?"},
      {"object.lables.a == ''", "7: unknown field \"lables\"; did you mean \"labels\"?"},
      {"object.containers.all(c, c.imgae == '')", "27: unknown field \"imgae\"; did you mean \"image\"?"},
      {"object.name.startswith('a')", "12: unknown function \".startswith\"; did you mean \".startsWith\"?"},
      {"object.name.startsWith()", "12: wrong number of arguments for \".startsWith\""},
      {"object.name > 3", "12: \">\" does not take (string, int)"},
      {"object.labels[?'a'] == 'b'", "20: \"==\" does not take (optional_type, string)"},
      {"object.name", "7: this is of type string, where bool is needed"},
      {"object.name.matches('(')", "20: invalid regular expression: missing ): ("},
      {"quantity('1GB') == quantity('1G')", "0: \"1GB\" is no quantity"},
      {"has(object.labels['a'])", "0: has() takes a field, as in has(a.b); for any other key, write 'key' in a"},
      {std::string(300, '(') + "true" + std::string(300, ')'), "250: the expression is nested more than 250 deep"},
      {"object.labels[?'a'].orValue('').matches('b') && object.labels.all(k, k != '')", ""},
      {"(object.containers + object.containers).filter(c, true).exists(i, c, i < 1.5 && c.image != null)", ""},
      {"{'a': true, 'a': false}.a", "12: the map has this key already"},
      {"dyn(object.name) == 3", ""},
  }));
  CAPTURE(expression);
  CHECK(mistake_in(expression) == expected);
}

TEST_CASE("the paths that a program may read are known without a run") {
  const Program program = Program::compile(
      "cel.bind(g, object.attributes['a.com'], g.model == 'x' && has(g.size) && 'mig' in g) || "
      "object.list.exists(item, item.name == object.map[object.key])",
      kObjectName);
  std::vector<std::string> paths;
  for (const Path& path : paths_read(program, 0)) paths.push_back(fmt::format("{}", fmt::join(path, "|")));
  CHECK(paths == std::vector<std::string>{"attributes|a.com|model", "attributes|a.com|size", "attributes|a.com|mig",
                                          "list||name", "key", "map|"});
}

TEST_CASE("a trace holds only the reads that decide") {
  const auto [expression, expected] = GENERATE(table<std::string, std::string>({
      {"object.replicas > 0 && object.paused", "paused"},
      {"object.replicas > 9 || object.paused", "replicas paused"},
      {"object.containers.all(c, c.image.startsWith('reg.io/'))", "containers docker.io/b"},
      {"'cost' in object.labels", "labels-cost"},
  }));
  std::vector<Read> trace;
  Evaluation evaluation;
  evaluation.trace = &trace;
  const Val object = Val::json(sample_object());
  const Program program = Program::compile(expression, kObjectName);
  CHECK(program.run({&object, 1}, evaluation).is_false());
  std::vector<std::string> reads;
  for (const auto& [node, missing_key] : trace) {
    reads.emplace_back(node->is_string() ? node->text() : node->key());
    if (!missing_key.empty()) reads.back().append("-").append(missing_key);
  }
  CHECK(fmt::format("{}", fmt::join(reads, " ")) == expected);
}

}  // namespace usher::cel
