#include <rapidcheck.h>

#include "cel/library/quantity.h"
#include "tests/cel/support.h"
#include "tests/support/catch.h"

namespace usher::cel {

TEST_CASE("an expression gives the result that Kubernetes gives") {
  const auto [expression, expected] = GENERATE(table<std::string, std::string>({
      {"1 + 2 * 3 - -4 % 3", "8"},
      {"-9223372036854775808", "-9223372036854775808"},
      {"9223372036854775807 + 1", "error"},
      {"0u - 1u", "error"},
      {"object.replicas / 0", "error"},
      {"object.replicas + object.ratio", "error"},
      {"[object.replicas == 4.0, 1 < 1.5, object.replicas != '4']", "[true, true, true]"},
      {"object.replicas < '4'", "error"},
      {"string(1e6) + string(0.25)", "1e+060.25"},
      {R"('\x41\u00e9' + r'\n' + '''a'b''' // comment)"
       "\n",
       R"(Aé\na'b)"},
      {"object.missing || true", "true"},
      {"object.missing && false", "false"},
      {"object.missing || false", "error"},
      {"object.missing ? 1 : 2", "error"},
      {"[has(object.nothing), has(object.missing), has(object.labels.`a/b`)]", "[true, false, true]"},
      {"has(object.missing.deeper)", "error"},
      {"object.?missing.deeper.orValue(7)", "7"},
      {"object.containers[?5].hasValue()", "false"},
      {"object.containers[2]", "error"},
      {"[?object.?name, ?object.?missing]", R"(["train"])"},
      {"object.?name.optMap(n, n.size()).value()", "5"},
      {"object.containers.exists(c, c.limits.cpu == '1500m')", "true"},
      {"object.containers.exists_one(c, c.limits.cpu == '1500m')", "error"},
      {"object.containers.all(c, c.image.startsWith('reg.io/'))", "false"},
      {"object.containers.filter(c, has(c.limits)).map(c, c.image)", R"(["reg.io/a:1"])"},
      {"object.labels.transformMap(k, v, k == 'team', v + v)", R"({"team":"mlml"})"},
      {"[5, 6].transformMapEntry(i, x, {x: i})", "{5:0, 6:1}"},
      {"[1].map(x, [2].map(y, [3].map(x, x + y)))", "[[[5]]]"},
      {"cel.bind(l, object.labels, 'team' in l && l.team == 'ml')", "true"},
      {"type(object.name) == string", "true"},
      {"'héllo'.substring(1, 3) + string('héllo'.indexOf('l')) + string(size('é'))", "él21"},
      {"'a,b,c'.split(',', 2)", R"(["a", "b,c"])"},
      {"'ab'.replace('', '-')", "-a-b-"},
      {"'%d %.1f %x'.format([3, 1234.56, 'A'])", "3 1,234.6 41"},
      {"object.name.matches('^t.*n$') && object.name.matches(object.name)", "true"},
      {"'a1b22'.findAll('[0-9]+')", R"(["1", "22"])"},
      {"object.name.matches('(')", "error"},
      {"[[3, 1, 2].min(), [3, 1, 2].sum(), [3, 1, 3].lastIndexOf(3)]", "[1, 6, 2]"},
      {"['bb', 'a', 'a'].distinct().sortBy(s, s.size())", R"(["a", "bb"])"},
      {"sets.contains([1, 2], [2.0]) && !sets.intersects([1], [2])", "true"},
      {"quantity(object.containers[0].limits.cpu) == quantity('1.5')", "true"},
      {"quantity('1Gi').sub(quantity('1G')).asInteger()", "73741824"},
      {"[quantity('1000m').isInteger(), quantity('1.5k').isInteger()]", "[false, true]"},
      {"quantity('1 Gi')", "error"},
      {"semver('1.0.0-rc.9').isLessThan(semver('1.0.0-rc.10'))", "true"},
      {"[isSemver('v1.2'), semver('v1.02', true) == semver('1.2.0+build')]", "[false, true]"},
      {"semver('1.0.0') == object.name", "error"},
      {"url('https://u@[::1]:80/a b?k=1&k=2').getHostname()", "::1"},
      {"url('/a b?k=1&k=2').getEscapedPath() + url('/?k=1&k=2').getQuery().k.join()", "/a%20b12"},
      {"isURL('example.com/a')", "false"},
      {"cidr('10.1.0.0/15').containsIP('10.0.255.1') && ip('fe80::1').isLinkLocalUnicast()", "true"},
      {"string(cidr('10.1.2.3/12').masked())", "10.0.0.0/12"},
      {"format.dns1123Label().validate('A').hasValue()", "true"},
      {"format.named('labelValue').value().validate('A').hasValue()", "false"},
      {"timestamp('2024-02-28T23:00:00Z') + duration('1h0.5s')", "2024-02-29T00:00:00.5Z"},
      {"timestamp('2024-02-28T23:00:00Z').getDayOfWeek('+02:00')", "4"},
      {"timestamp('2023-02-29T00:00:00Z')", "error"},
  }));
  CAPTURE(expression);
  CHECK(result_of(expression) == expected);
}

TEST_CASE("what usher lacks is unknown, unless the rest decides") {
  const auto [expression, expected] = GENERATE(table<std::string, std::string>({
      {"authorizer.group('').resource('pods').check('get').allowed()", "unknown"},
      {"authorizer.allowed() || object.replicas == 4", "true"},
      {"authorizer.allowed() || object.missing", "unknown"},
      {"object.name.functionOfNextYear()", "unknown"},
      {"timestamp(0).getHours('No/Such_Zone')", "unknown"},
  }));
  CAPTURE(expression);
  CHECK(result_of(expression) == expected);
  Evaluation evaluation;
  CHECK(Program::compile_stored("Object{a: 1}", {}).run({}, evaluation).is(Kind::kUnknown));
}

TEST_CASE("a tree can leave values and further entries unknown") {
  Document tree;
  Value& root = tree.add(nullptr, {}, Type::kObject, kMayHaveMore);
  tree.add(&root, "labels", Type::kObject, "?tier *.io/*");
  tree.add(&root, "uid", Type::kAbsent);
  tree.add(&tree.add(&root, "names", Type::kArray, kMayHaveMore), {}, Type::kString, "a");
  const auto [expression, expected] = GENERATE(table<std::string, std::string>({
      {"has(object.uid) && 'uid' in object && object.?uid.hasValue()", "true"},
      {"object.uid == ''", "unknown"},
      {"has(object.other)", "unknown"},
      {"'other' in object", "unknown"},
      {"'ray.io/group' in object.labels", "unknown"},
      {"has(object.labels.team)", "false"},
      {"size(object.names)", "unknown"},
      {"object.names == ['a']", "unknown"},
      {"'a' in object.names", "true"},
      {"'b' in object.names", "unknown"},
      {"object.names.all(n, n == 'a')", "unknown"},
      {"object.names.all(n, n == 'b')", "false"},
      {"object.names.exists(n, n == 'b')", "unknown"},
      {"object.names.map(n, n)", "unknown"},
      {"size(object.names.filter(n, n == 'a')) == 0", "false"},
      {"object.names.filter(n, n == 'a').size() > 0", "true"},
      {"size(object.names.filter(n, n == 'a')) == 1", "unknown"},
      {"size(object.names.filter(n, n == 'b')) == 0", "unknown"},
  }));
  CAPTURE(expression);
  CHECK(result_of(expression, Val::json(root)) == expected);
}

TEST_CASE("a map with a fallback answers for any key, but does not contain it") {
  const Entry entries[] = {{Val::string("a"), Val::integer(1)}};
  const MapWithFallback map{entries, Val::integer(0)};
  CHECK(result_of("[object.a, object.b, 'a' in object, has(object.b)]", Val::map(map)) == "[1, 0, true, false]");
  CHECK(result_of("'b' in object", Val::map(map)) == "false");
}

TEST_CASE("work past the budget gives unknown") {
  const std::string expression = GENERATE(
      "cel.bind(l, lists.range(200), l.all(a, l.all(b, l.all(c, object.replicas > 0))))", "lists.range(1000000000000)",
      "cel.bind(s, lists.range(3000).map(i, object.name).join(), s.replace('', s))",
      "cel.bind(l, lists.range(2000), cel.bind(m, l.map(i, l), m == m))");
  CAPTURE(expression);
  CHECK(result_of(expression) == "unknown");
}

TEST_CASE("a container's quantity has one spelling in the API server") {
  const auto [written, stored] = GENERATE(table<std::string, std::string>({{"1.5", "1500m"},
                                                                           {"4096Mi", "4Gi"},
                                                                           {"1.5Gi", "1536Mi"},
                                                                           {"1000m", "1"},
                                                                           {"2000", "2k"},
                                                                           {"1024", "1024"},
                                                                           {"0.5Ki", "512"},
                                                                           {"12e6", "12e6"},
                                                                           {"1e2", "100"},
                                                                           {"0.0001", "1m"},
                                                                           {"0Gi", "0"}}));
  CHECK(canonical_quantity(written) == stored);
}

TEST_CASE("whole numbers divide as in C++") {
  CHECK(rc::check([](std::int32_t left, std::int32_t right) {
    RC_PRE(right != 0);
    const std::string operands[] = {std::to_string(left), std::to_string(right)};
    RC_ASSERT(result_of(operands[0] + " / " + operands[1]) == std::to_string(std::int64_t{left} / right));
    RC_ASSERT(result_of(operands[0] + " % " + operands[1]) == std::to_string(std::int64_t{left} % right));
  }));
}

}  // namespace usher::cel
