add_subdirectory(stream)
add_subdirectory(model)
add_subdirectory(compute)
add_subdirectory(engine)
