# Read by CMake as part of llama.cpp's project. Its library holds no kernels and is slow to compile,
# so only the files that run for each token are optimised.
cmake_language(DEFER CALL target_compile_options llama PRIVATE -O0)
cmake_language(DEFER CALL set_source_files_properties
    src/llama-batch.cpp src/llama-context.cpp src/llama-graph.cpp src/llama-kv-cache.cpp
    TARGET_DIRECTORY llama PROPERTIES COMPILE_OPTIONS -O2)
