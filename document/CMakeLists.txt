usher_library(document USES model LIBRARIES Boost::headers nlohmann_json::nlohmann_json ALONE json.cpp)
target_link_libraries(usher_document PUBLIC PkgConfig::libyaml)
