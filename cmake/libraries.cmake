find_package(Boost 1.81 REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(prometheus-cpp REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(libyaml REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(re2 REQUIRED IMPORTED_TARGET re2)
# Its CMake target has another name in 0.7 than in 0.8.
pkg_check_modules(yamlcpp REQUIRED IMPORTED_TARGET yaml-cpp)

# Loading a shared library takes longer than checking a file does, so these are linked in where they have an archive.
# OpenSSL stays shared, so that the system's security updates reach it.
foreach(library IN ITEMS re2:re2 yamlcpp:yaml-cpp libyaml:yaml)
  string(REPLACE ":" ";" names ${library})
  list(POP_FRONT names target name)
  find_library(${target}_archive lib${name}.a)
  if(${target}_archive)
    get_target_property(shared PkgConfig::${target} INTERFACE_LINK_LIBRARIES)
    list(FILTER shared EXCLUDE REGEX "/lib${name}\\.so$")
    set_target_properties(PkgConfig::${target} PROPERTIES INTERFACE_LINK_LIBRARIES "${${target}_archive};${shared}")
  endif()
endforeach()
