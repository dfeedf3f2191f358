# Read by CMake as part of llama.cpp's project. Its library holds no kernels and is slow to compile,
# so only the files that run for each token are optimised. By perf, with SmolLM2-135M at 4 bits on
# one thread, the whole library takes 0.7% of a generated token and 0.1% of a prompt of 128. The
# unoptimised files together take under 0.2% of either, and none of them 0.1%.
cmake_language(DEFER CALL target_compile_options llama PRIVATE -O0)
cmake_language(DEFER CALL set_source_files_properties
    src/llama-batch.cpp src/llama-context.cpp src/llama-graph.cpp src/llama-kv-cache.cpp
    TARGET_DIRECTORY llama PROPERTIES COMPILE_OPTIONS -O2)
