#include "server/toleration_plugin.h"

#include "base/json.h"
#include "tests/support/catch.h"

namespace usher::server {

TEST_CASE("a Pod shows the toleration plugin by where its toleration stands") {
  const auto shown = [](const std::string& resource, const std::string& tolerations) {
    return plugin_shown_by(parse_json(R"({"kind":"Pod","spec":{"containers":[{"resources":{"requests":{")" + resource +
                                      R"(":"1"}}}],"tolerations":[)" + tolerations + "]}}")
                               .root());
  };
  const std::string usual = R"({"key":"node.kubernetes.io/unreachable","tolerationSeconds":300})";
  const std::string gpu = R"({"key":"nvidia.com/gpu","operator":"Exists","effect":"NoSchedule"})";
  CHECK(shown("nvidia.com/gpu", usual + "," + gpu) == std::optional(true));
  CHECK(shown("nvidia.com/gpu", usual) == std::optional(false));
  CHECK_FALSE(shown("nvidia.com/gpu", gpu + "," + usual).has_value());
  CHECK_FALSE(shown("cpu", usual).has_value());
}

}  // namespace usher::server
