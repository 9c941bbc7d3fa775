#include "validators/pod/containers.h"
#include "validators/rule_kit.h"

namespace usher::validators {
namespace {

// What is wrong with [HOST[:PORT]/]PATH[:TAG][@DIGEST], or nothing.
std::string_view image_error(std::string_view image) {
  const auto is_allowed = [](char c) {
    return is_letter_or_digit(c) || c == '.' || c == '-' || c == '/' || c == '_' || c == ':' || c == '@' || c == '[' ||
           c == ']';
  };
  if (!std::ranges::all_of(image, is_allowed)) return "holds a character that no image's name has";
  if (image.ends_with('@')) return "has an empty digest";
  image = image.substr(0, image.find('@'));
  if (image.ends_with(':')) return "has an empty tag";
  const std::size_t slash = image.find('/');
  const bool has_host =
      slash != std::string_view::npos && image.substr(0, slash).find_first_of(".:") != std::string_view::npos;
  const std::string_view rest = has_host ? image.substr(slash + 1) : image;
  const std::string_view path = rest.substr(0, rest.find(':'));
  if (std::ranges::count(rest, ':') > 1 || rest.find('/', path.size()) != std::string_view::npos)
    return "has an invalid tag";
  if (path.empty() || path.starts_with('/') || path.ends_with('/') || path.find("//") != std::string_view::npos)
    return "has an empty part";
  const std::string_view repository = path.substr(has_host || slash == std::string_view::npos ? 0 : slash);
  return std::ranges::any_of(repository, [](char c) { return c >= 'A' && c <= 'Z'; }) ? "has capitals before its tag"
                                                                                      : "";
}

void check_image(const Subject& subject, Report& report) {
  // OpenShift fills in the image, and its manual has users write a space until then.
  const bool has_trigger = subject.workload.metadata.annotations.has("image.openshift.io/triggers");
  for (const PodSet& pods : subject.workload.pod_sets) {
    for_each_container(*pods.spec, [&](const Value& container) {
      const Value& image = container["image"];
      const std::string_view cause = image.string().empty() ? "" : image_error(image.text());
      if (cause.empty() || (has_trigger && trim(image.text()).empty())) return;
      // No webhook that rewrites images takes one without its tag, and a space is refused by the API server.
      const bool is_certain = image.text().ends_with(':') || trim(image.text()) != image.text();
      report.add(error_if(is_certain), image,
                 fmt::format("the image {} {}, so no node can pull it", quote(image.text()), cause), {});
      if (trim(image.text()) != image.text()) report.write(image, trim(image.text()));
      report.remedy("write the whole name, as in registry.example.com/team/trainer:1.4");
    });
  }
}

}  // namespace

extern constinit const Rule kImageRule{
    .id = "pod/image",
    .summary = "An image's name cannot be parsed.",
    .explanation =
        "The API server takes almost any text, and the pod then stays in `InvalidImageName`. An empty tag, as "
        "`NAME:$TAG` leaves it, and a space at either end are errors. The rest are warnings, since a webhook or "
        "kustomize may replace the name.",
    .example = {R"(
 apiVersion: v1
 kind: Pod
 metadata: {name: train}
 spec:
   containers:
-    - {name: main, image: "registry.example.com/trainer:"}
+    - {name: main, image: "registry.example.com/trainer:2.1"}
)"},
    .check = check_image,
};

}  // namespace usher::validators
