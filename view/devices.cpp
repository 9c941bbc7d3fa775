#include "view/devices.h"

#include <algorithm>

#include "base/intern.h"
#include "base/json.h"
#include "cel/program.h"

namespace usher {
namespace {

DeviceSelectors read_device_selectors(const Value& list) {
  DeviceSelectors selectors;
  for (const Value& selector : list.items())
    selectors.push_back(std::make_shared<cel::Program>(
        cel::Program::compile_stored(selector.at("cel.expression").text(), kSelectorVariables)));
  return selectors;
}

DeviceAlternative read_alternative(const Value& fields) {
  constexpr std::int64_t kLargestCount = 1'000'000;
  return {.name = std::string(fields.parent()->key() == "firstAvailable" ? fields["name"].text() : ""),
          .device_class = std::string(fields["deviceClassName"].text()),
          .selectors = read_device_selectors(fields["selectors"]),
          .tolerations = read_tolerations(fields["tolerations"]),
          .count = std::clamp<std::int64_t>(fields["count"].integer().value_or(1), 1, kLargestCount),
          .takes_all = fields["allocationMode"].text() == "All",
          .has_admin_access = fields["adminAccess"].is_true()};
}

std::shared_ptr<const DeviceClaim> shared_claim(DeviceClaim claim) {
  const std::size_t hash = NameHash{}(claim.text);
  return intern(std::move(claim), hash);
}

}  // namespace

bool DeviceConstraint::covers(const DeviceRequest& request, const DeviceAlternative& alternative) const {
  return requests.empty() || contains(requests, request.name) ||
         contains(requests, request.name + '/' + alternative.name);
}

std::vector<const Value*> alternatives_in(const Value& request) {
  std::vector<const Value*> alternatives;
  for (const Value& alternative : request["firstAvailable"].items()) alternatives.push_back(&alternative);
  // v1beta1 has no `exactly`.
  if (alternatives.empty()) alternatives.push_back(request["exactly"].is_object() ? &request["exactly"] : &request);
  return alternatives;
}

std::shared_ptr<const DeviceClaim> DeviceClaim::read(const Value& devices) {
  DeviceClaim claim{.text = devices.is_set() ? to_json(devices) : ""};
  for (const Value& written : devices["requests"].items()) {
    DeviceRequest& request = claim.requests.emplace_back(DeviceRequest{std::string(written["name"].text())});
    for (const Value* fields : alternatives_in(written)) request.alternatives.push_back(read_alternative(*fields));
  }
  for (const Value& written : devices["constraints"].items()) {
    const bool must_differ = written["distinctAttribute"].is_set();
    claim.constraints.push_back({std::string(written[must_differ ? "distinctAttribute" : "matchAttribute"].text()),
                                 must_differ, strings_of(written["requests"])});
  }
  return shared_claim(std::move(claim));
}

std::shared_ptr<const DeviceClaim> DeviceClaim::for_class(std::string_view device_class, std::int64_t count) {
  DeviceClaim claim{.text = std::to_string(count) + ' ' + std::string(device_class)};
  claim.requests.push_back({"", {{.device_class = std::string(device_class), .count = count}}});
  return shared_claim(std::move(claim));
}

ResourceClaim ResourceClaim::read(const Value& object) { return {DeviceClaim::read(object.at("spec.devices"))}; }

ResourceClaimTemplate ResourceClaimTemplate::read(const Value& object) {
  return {DeviceClaim::read(object.at("spec.spec.devices"))};
}

DeviceClass DeviceClass::read(const Value& object) {
  return {read_device_selectors(object.at("spec.selectors")),
          std::string(object.at("spec.extendedResourceName").text())};
}

}  // namespace usher
