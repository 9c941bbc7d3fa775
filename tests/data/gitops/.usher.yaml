cluster: platform/cluster.yaml
namespace: ml
exclude: [platform/]
