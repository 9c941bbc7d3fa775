#pragma once

#include <string_view>

namespace usher::validators {

// What the examples of this family are judged against: two nodes, one GPU, and a claim for it.
inline constexpr std::string_view kDeviceExampleCluster = R"(
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: 8}}}
  - {apiVersion: v1, kind: Node, metadata: {name: b}, status: {allocatable: {cpu: 8}}}
  - {apiVersion: resource.k8s.io/v1, kind: DeviceClass, metadata: {name: gpu.example.com}}
  - apiVersion: resource.k8s.io/v1
    kind: ResourceSlice
    metadata: {name: a}
    spec:
      driver: gpu.example.com
      nodeName: a
      pool: {name: a, generation: 1, resourceSliceCount: 1}
      devices: [{name: gpu-0, attributes: {model: {string: H100}}}]
  - apiVersion: resource.k8s.io/v1
    kind: ResourceClaim
    metadata: {name: shared-gpu, namespace: ml}
    spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com}}]}}
)";

}  // namespace usher::validators
