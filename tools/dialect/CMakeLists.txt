add_library(KaratDialectPlugin MODULE DialectPlugin.cpp)
set_target_properties(KaratDialectPlugin PROPERTIES PREFIX "" OUTPUT_NAME Dialect
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/karat)
target_link_libraries(KaratDialectPlugin PRIVATE KaratDialect)
# karat-cc loads both, so whoever builds the plugin gets both.
add_dependencies(Karat KaratDialectPlugin)
