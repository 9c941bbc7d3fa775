#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/selectors.h"
#include "view/collection.h"

// What pods ask for under dynamic resource allocation. The devices themselves are in view/device_index.h.
namespace usher {

class Value;
namespace cel {
class Program;
}

inline constexpr std::string_view kDeviceGroup = "resource.k8s.io";
inline constexpr std::string_view kDeviceVersions = "v1 v1beta2 v1beta1";
inline constexpr std::array<std::string_view, 1> kSelectorVariables{"device"};
using DeviceSelectors = std::vector<std::shared_ptr<const cel::Program>>;

// Some devices of one class.
struct DeviceAlternative {
  std::string name;  // empty unless it is one of `firstAvailable`
  std::string device_class;
  DeviceSelectors selectors;
  std::vector<Toleration> tolerations;
  std::int64_t count = 1;
  bool takes_all = false;
  bool has_admin_access = false;
};

struct DeviceRequest {
  std::string name;
  std::vector<DeviceAlternative> alternatives;
};

struct DeviceConstraint {
  std::string attribute;  // with its domain
  bool must_differ = false;
  std::vector<std::string> requests;  // none means all

  bool covers(const DeviceRequest& request, const DeviceAlternative& alternative) const;
};

// The `devices` of a claim or a template. Equal ones have one address.
struct DeviceClaim {
  // More are never allocated, and a ResourceQuota charges this many for "All".
  static constexpr std::int64_t kMostDevices = 32;

  static std::shared_ptr<const DeviceClaim> read(const Value& devices);
  // The claim that the scheduler makes for an extended resource.
  static std::shared_ptr<const DeviceClaim> for_class(std::string_view device_class, std::int64_t count);

  std::string text;  // all that it was read from
  std::vector<DeviceRequest> requests;
  std::vector<DeviceConstraint> constraints;

  bool operator==(const DeviceClaim& other) const { return text == other.text; }
};

// The maps that hold a request's alternatives, in any version of the API.
std::vector<const Value*> alternatives_in(const Value& request);

struct DeviceClass {
  static constexpr Collection kCollection{.name = "deviceclasses",
                                          .group = kDeviceGroup,
                                          .versions = kDeviceVersions,
                                          .kind = "DeviceClass",
                                          .resource = "deviceclasses",
                                          .fields = "spec(selectors extendedResourceName)",
                                          .purpose = "which devices a claim can get"};
  static DeviceClass read(const Value& object);

  DeviceSelectors selectors;
  std::string extended_resource;
};

struct ResourceClaim {
  static constexpr Collection kCollection{.name = "resourceclaims",
                                          .group = kDeviceGroup,
                                          .versions = kDeviceVersions,
                                          .kind = "ResourceClaim",
                                          .resource = "resourceclaims",
                                          .scope = Collection::Scope::kNamespace,
                                          .fields = "spec(devices(requests constraints))",
                                          .purpose = "the devices that pods share"};
  static ResourceClaim read(const Value& object);

  std::shared_ptr<const DeviceClaim> devices;
};

struct ResourceClaimTemplate {
  static constexpr Collection kCollection{.name = "resourceclaimtemplates",
                                          .group = kDeviceGroup,
                                          .versions = kDeviceVersions,
                                          .kind = "ResourceClaimTemplate",
                                          .resource = "resourceclaimtemplates",
                                          .scope = Collection::Scope::kNamespace,
                                          .fields = "spec(spec(devices(requests constraints)))",
                                          .purpose = "the devices that each pod asks for"};
  static ResourceClaimTemplate read(const Value& object);

  std::shared_ptr<const DeviceClaim> devices;
};

}  // namespace usher
