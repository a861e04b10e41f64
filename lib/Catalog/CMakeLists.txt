karat_library(Catalog USES Unrolled Support)

set(plans ${CMAKE_CURRENT_SOURCE_DIR}/Plans.catalog)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${plans})
file(READ ${plans} hex HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
file(CONFIGURE OUTPUT Plans.inc CONTENT "${bytes}\n")
target_include_directories(KaratCatalog PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
