pilotwalk_layer(targets)
target_link_libraries(pilotwalk_targets PUBLIC Boost::headers Eigen3::Eigen fmt::fmt hwy::hwy
                                               Threads::Threads)
target_link_libraries(pilotwalk_targets PRIVATE simdjson::simdjson)
# Eigen picks its allocator from -march. Pinning it lets a caller use any flags.
target_compile_definitions(pilotwalk_targets PUBLIC EIGEN_MAX_ALIGN_BYTES=64)
# Highway compiles a file once per instruction set. These few keep the build short.
set(instruction_sets "HWY_AVX3|HWY_AVX2|HWY_NEON|HWY_EMU128|HWY_SCALAR")
target_compile_definitions(pilotwalk_targets
                           PUBLIC "$<BUILD_INTERFACE:HWY_DISABLED_TARGETS=(~(${instruction_sets}))>")
include(adapters/adapters.cmake)
