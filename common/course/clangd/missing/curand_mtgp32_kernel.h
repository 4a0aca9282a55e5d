// Clang's CUDA header includes this file of cuRAND, which set-up does not fetch.
