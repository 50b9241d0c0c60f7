add_executable(slow_link slow_link/slow_link.cpp)
