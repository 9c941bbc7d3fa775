usher_library(workload)
