// expect: clean
// Structs with padding and bit fields are copied through every kind of memory.
// prints: a 5 2.5 1 5
#include <cstdio>

struct Item {
    char tag;
    int count;
    short unused;
    double weight;
    unsigned is_odd : 1, low_bits : 3;
};

__device__ __noinline__ Item make_item(int t) {
    Item item;
    item.tag = 'a';
    item.count = t;
    item.weight = t * 0.5;
    item.is_odd = t & 1;
    item.low_bits = t & 7;
    return item;
}

__global__ void reverse(Item *items) {
    __shared__ Item staged[32];
    staged[threadIdx.x] = make_item(threadIdx.x);
    __syncthreads();
    Item item;
    memcpy(&item, &staged[31 - threadIdx.x], sizeof(Item));
    if (item.is_odd) {
        item.weight += item.low_bits - (item.count & 7);
    }
    items[threadIdx.x] = item;
}

int main() {
    Item items[32], *d_items;
    cudaMalloc(&d_items, sizeof(items));
    reverse<<<1, 32>>>(d_items);
    cudaMemcpy(items, d_items, sizeof(items), cudaMemcpyDeviceToHost);
    Item item = items[26];
    printf("%c %d %.1f %d %d\n", item.tag, item.count, item.weight, item.is_odd, item.low_bits);
    cudaFree(d_items);
    return 0;
}
