#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "cel/program.h"

namespace usher::cel {

inline constexpr std::string_view kObjectName[] = {"object"};

inline const Value& sample_object() {
  static const Document kObject = parse_json(R"({
    "name": "train", "replicas": 4, "ratio": 0.5, "paused": false, "nothing": null, "labels": {"team": "ml", "a/b": "c"},
    "containers": [{"image": "reg.io/a:1", "limits": {"cpu": "1500m"}}, {"image": "docker.io/b"}]})");
  return kObject.root();
}

// The result as '%s' formats it, or "error" or "unknown".
inline std::string result_of(const std::string& expression, Val object = Val::json(sample_object())) {
  const Program program = Program::compile("'%s'.format([" + expression + "])", kObjectName);
  Evaluation evaluation;
  const Val result = program.run({&object, 1}, evaluation);
  if (!result.is_value()) return result.is(Kind::kError) ? "error" : "unknown";
  return std::string(result.text());
}

}  // namespace usher::cel
