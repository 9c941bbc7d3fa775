#include <fmt/core.h>
#include <boost/locale/encoding_utf.hpp>
#include <pugixml.hpp>

#include <sstream>

#include "base/text.h"
#include "inspect/report/report.h"

namespace usher::inspect::report {
namespace {

// XML has no room for bytes that are not UTF-8, nor for these two code points.
std::string for_xml(const std::string& text) {
  std::u32string points = boost::locale::conv::utf_to_utf<char32_t>(text);
  std::erase_if(points, [](char32_t point) { return point == 0xFFFE || point == 0xFFFF; });
  return boost::locale::conv::utf_to_utf<char>(points);
}

pugi::xml_node add_test_case(pugi::xml_node suite, const std::string& file, const std::string& name) {
  pugi::xml_node test = suite.append_child("testcase");
  test.append_attribute("name") = name.c_str();
  test.append_attribute("classname") = file.c_str();
  return test;
}

// Returns the number of failures.
std::size_t add_test_cases(pugi::xml_node suite, const File& file, const std::string& name, bool strict) {
  if (file.found.findings.empty()) add_test_case(suite, name, "usher check");
  std::size_t failures = 0;
  for (const manifest::PlacedFinding& placed : file.found.findings) {
    const Finding& finding = placed.finding;
    const std::string place = fmt::format("{}:{}:{}", name, placed.place.line, placed.place.column);
    pugi::xml_node test = add_test_case(suite, name, fmt::format("{} at {}", finding.rule, place));
    const bool fails = strict || finding.severity == Severity::kError;
    pugi::xml_node detail = test.append_child(fails ? "failure" : "system-out");
    detail.text() = for_xml(fmt::format("{}: {}: {}", place, name_of(finding.severity), full_message(placed))).c_str();
    if (!fails) continue;
    detail.append_attribute("message") = for_xml(finding.message).c_str();
    detail.append_attribute("type") = std::string(finding.rule).c_str();
    ++failures;
  }
  return failures;
}

void add_test_counts(pugi::xml_node node, std::size_t tests, std::size_t failures) {
  node.append_attribute("tests") = tests;
  node.append_attribute("failures") = failures;
  node.append_attribute("errors") = 0;
}

}  // namespace

std::string as_junit(std::span<const File> files, const Options& options) {
  pugi::xml_document xml;
  pugi::xml_node suites = xml.append_child("testsuites");
  suites.append_attribute("name") = "usher";
  std::size_t all_tests = 0;
  std::size_t all_failures = 0;
  for (const File& file : files) {
    const std::string name = for_xml(printable(file.name));
    pugi::xml_node suite = suites.append_child("testsuite");
    suite.append_attribute("name") = name.c_str();
    const std::size_t tests = std::max<std::size_t>(1, file.found.findings.size());
    const std::size_t failures = add_test_cases(suite, file, name, options.strict);
    add_test_counts(suite, tests, failures);
    all_tests += tests;
    all_failures += failures;
  }
  add_test_counts(suites, all_tests, all_failures);
  std::ostringstream out;
  xml.save(out, "  ");
  return out.str();
}

}  // namespace usher::inspect::report
