# karat-cc, karat-c++, karat-ar and the files that they rest on. The build folder
# has the layout of an installation, so they work from both.
foreach(driver "karat-cc;gcc" "karat-c++;g++")
  list(GET driver 0 KARAT_DRIVER)
  list(GET driver 1 KARAT_DRIVER_MODE)
  configure_file(karat-cc.in ${PROJECT_BINARY_DIR}/bin/${KARAT_DRIVER} @ONLY)
endforeach()
configure_file(karat-ar ${PROJECT_BINARY_DIR}/bin/karat-ar COPYONLY)
configure_file(karat_platformio.py
  ${PROJECT_BINARY_DIR}/share/karat/karat_platformio.py COPYONLY)

set(support ${PROJECT_BINARY_DIR}/lib/karat)
foreach(file avr.cfg programs.sh help.sh)
  configure_file(${file}.in ${support}/${file} @ONLY)
endforeach()
foreach(file options.cfg karat.cfg compile avr-as avr-ld)
  configure_file(${file} ${support}/${file} COPYONLY)
endforeach()
configure_file(karat_predefined.h ${support}/include/karat_predefined.h COPYONLY)
# A folder of its own: PREFIX/include may hold the host's C library.
foreach(header karat.h karat_field.h karat_power.h karat_uint.h)
  configure_file(${PROJECT_SOURCE_DIR}/include/${header}
    ${support}/include/${header} COPYONLY)
endforeach()
