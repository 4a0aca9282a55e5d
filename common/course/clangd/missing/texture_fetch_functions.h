// Clang's CUDA header includes this file, which CUDA 13 no longer has.
