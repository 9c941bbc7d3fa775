usher_library(inspect LIBRARIES nlohmann_json::nlohmann_json prometheus-cpp::core pugixml::pugixml PkgConfig::re2 PkgConfig::yamlcpp Threads::Threads)
