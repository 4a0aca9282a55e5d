// Moves particles along x, with two layouts of the same data, and times each.
#include "cuda_check.h"
#include "cuda_timer.h"

enum { BLOCK_SIZE = 256, COUNT = 1024 * BLOCK_SIZE };

struct Particle {
    float x, y, z, speed_x, speed_y, speed_z, mass, charge;
};

__global__ void move_structs(Particle *particles) {
    Particle *mine = particles + blockIdx.x * BLOCK_SIZE;
    mine[threadIdx.x].x += 1.0f;
}

__global__ void move_array(float *xs) {
    float *mine = xs + blockIdx.x * BLOCK_SIZE;
    mine[threadIdx.x] += 1.0f;
}

int main(void) {
    Particle *particles;
    float *xs;
    CUDA_CHECK(cudaMalloc(&particles, COUNT * sizeof(Particle)));
    CUDA_CHECK(cudaMalloc(&xs, COUNT * sizeof(float)));
    CUDA_CHECK(cudaMemset(particles, 0, COUNT * sizeof(Particle)));
    CUDA_CHECK(cudaMemset(xs, 0, COUNT * sizeof(float)));

    CudaTimer structs = cuda_timer_new();
    while (cuda_timer_needs_run(&structs)) {
        cuda_timer_start(&structs);
        move_structs<<<COUNT / BLOCK_SIZE, BLOCK_SIZE>>>(particles);
        cuda_timer_stop(&structs);
    }
    CUDA_CHECK_LAUNCH();

    CudaTimer array = cuda_timer_new();
    while (cuda_timer_needs_run(&array)) {
        cuda_timer_start(&array);
        move_array<<<COUNT / BLOCK_SIZE, BLOCK_SIZE>>>(xs);
        cuda_timer_stop(&array);
    }
    CUDA_CHECK_LAUNCH();

    printf("structs %.3f ms\n", cuda_timer_median_ms(&structs));
    printf("array   %.3f ms\n", cuda_timer_median_ms(&array));
    CUDA_CHECK(cudaFree(particles));
    CUDA_CHECK(cudaFree(xs));
    return 0;
}
