#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "base/json.h"
#include "cel/checker.h"
#include "cel/paths.h"
#include "cel/program.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace cel = usher::cel;
  static const usher::Document kObject = usher::parse_json(R"({"a": [1, 2.5, "x", null, {"b": true}], "s": "1Gi"})");
  constexpr std::string_view kNames[] = {"object"};
  try {
    const auto program = cel::Program::compile({reinterpret_cast<const char*>(data), size}, kNames);
    std::vector<cel::Read> trace;
    cel::Evaluation plain(20'000);
    cel::Evaluation traced(20'000);
    traced.trace = &trace;
    const cel::Val values[] = {cel::Val::json(kObject.root())};
    const cel::Val result = program.run(values, plain);
    if (result.is(cel::Kind::kMissing)) std::abort();
    if (program.run(values, traced).kind() != result.kind() && !plain.is_exhausted() && !traced.is_exhausted())
      std::abort();
    cel::paths_read(program, 0);
    const cel::Shape anything;
    const cel::Shape* const shapes[] = {&anything};
    cel::check(program, shapes, cel::Kind::kAny);
  } catch (const cel::Mistake& mistake) {
    if (mistake.offset > size) std::abort();
  }
  return 0;
}
