usher_library(cluster USES model manifest policy kube LIBRARIES Threads::Threads)
