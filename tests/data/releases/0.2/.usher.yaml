# Each key of release 0.2. Never edit this file.
policy: policy.yaml
cluster: [snapshot.yaml]
namespace: ml
exclude: [vendor/, "*.generated.yaml"]
ignore: [structure/misspelt]
