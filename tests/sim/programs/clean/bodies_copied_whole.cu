// expect: clean
// Each thread copies the other bodies whole, but uses only the field that nobody changes.
// prints: 2016
#include <cstdio>

struct Body {
    float position, speed;
};

__global__ void pull(Body *bodies, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float force = 0;
    for (int j = 0; j < n; j++) {
        Body other = bodies[j];
        force += other.position - bodies[i].position;
    }
    bodies[i].speed += force;
}

int main() {
    const int n = 64;
    Body *bodies;
    cudaMallocManaged(&bodies, n * sizeof(Body));
    for (int i = 0; i < n; i++)
        bodies[i] = {(float)i, 0};
    pull<<<2, 32>>>(bodies, n);
    cudaDeviceSynchronize();
    printf("%g\n", bodies[0].speed);
    cudaFree(bodies);
    return 0;
}
