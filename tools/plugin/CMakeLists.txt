add_library(Karat MODULE HostVersion.cpp Plugin.cpp)
set_target_properties(Karat PROPERTIES PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_compile_definitions(Karat PRIVATE KARAT_VERSION="${PROJECT_VERSION}")
target_link_libraries(Karat PRIVATE KaratLower)

foreach(header karat.h karat_field.h karat_power.h karat_uint.h)
  configure_file(${PROJECT_SOURCE_DIR}/include/${header}
    ${PROJECT_BINARY_DIR}/include/${header} COPYONLY)
endforeach()
