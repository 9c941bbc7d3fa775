#include "base/patch.h"

#include "base/json.h"

namespace usher {
namespace {

std::string_view operation_of(PatchStep::Action action) {
  switch (action) {
    case PatchStep::Action::kRemove: return "remove";
    case PatchStep::Action::kReplaceJson: return "replace";
    case PatchStep::Action::kMove: return "move";
    default: return "add";
  }
}

}  // namespace

std::string to_json(const Patch& patch) {
  std::string out = "[";
  for (const PatchStep& step : patch) {
    if (out.size() > 1) out += ',';
    out.append(R"({"op":")").append(operation_of(step.action)).append(R"(","path":)");
    append_json_string(out, step.pointer);
    switch (step.action) {
      case PatchStep::Action::kAddString: append_json_string(out += R"(,"value":)", step.value); break;
      case PatchStep::Action::kAddEmptyMap: out += R"(,"value":{})"; break;
      case PatchStep::Action::kAddJson:
      case PatchStep::Action::kReplaceJson: out.append(R"(,"value":)").append(step.value); break;
      case PatchStep::Action::kMove: append_json_string(out += R"(,"from":)", step.value); break;
      case PatchStep::Action::kRemove: break;
    }
    out += '}';
  }
  return out + ']';
}

}  // namespace usher
