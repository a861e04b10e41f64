add_subdirectory(driver)
add_subdirectory(karat)
add_subdirectory(plugin)
add_subdirectory(dialect)
