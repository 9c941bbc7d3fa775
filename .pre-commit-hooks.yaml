# The first two run the usher on PATH; the others build its image.
- id: usher-check
  name: usher check
  description: Checks Kubernetes workloads, and says what to write instead.
  entry: usher check --force-exclude
  language: system
  types: [yaml]
  require_serial: true  # a queue in one file counts for a job in another
- id: usher-fix
  name: usher fix
  description: Repairs the faults that can have only one meaning.
  entry: usher fix --force-exclude
  language: system
  types: [yaml]
  require_serial: true
- id: usher-check-docker
  name: usher check
  entry: usher check --force-exclude
  language: docker
  types: [yaml]
  require_serial: true
- id: usher-fix-docker
  name: usher fix
  entry: usher fix --force-exclude
  language: docker
  types: [yaml]
  require_serial: true
