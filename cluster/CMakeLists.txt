usher_library(cluster LIBRARIES Threads::Threads)
