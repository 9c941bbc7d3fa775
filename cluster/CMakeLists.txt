usher_library(cluster USES model document policy kube LIBRARIES Threads::Threads)
