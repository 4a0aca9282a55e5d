// stage: output
// says: scan is wrong
// The look-back takes only the nearest notice, which is right only if that tile has finished.
#include "cuda_check.h"

#define BLOCK_SIZE 256
#define WARPS (BLOCK_SIZE / 32)
#define LOADS 8 // of four ints each, for every thread
#define TILE (4 * LOADS * BLOCK_SIZE)
#define ALL_LANES 0xffffffff

// in[i] to in[i + 3], with 0 for any past the end. i must be a multiple of 4.
__device__ int4 load_four(const int *in, int i, int n) {
    if (i + 3 < n) return *(const int4 *)&in[i];
    return make_int4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0);
}

__device__ void store_four(int *out, int i, int n, int4 four) {
    if (i + 3 < n) {
        *(int4 *)&out[i] = four;
        return;
    }
    if (i < n) out[i] = four.x;
    if (i + 1 < n) out[i + 1] = four.y;
    if (i + 2 < n) out[i + 2] = four.z;
}

// Each lane gets the sum of its own value and those of all lower lanes.
__device__ int warp_scan(int value) {
    int lane = threadIdx.x % 32;
    for (int distance = 1; distance < 32; distance *= 2) {
        int lower = __shfl_up_sync(ALL_LANES, value, distance);
        if (lane >= distance) value += lower;
    }
    return value;
}

__device__ int from_last_lane(int value) {
    return __shfl_sync(ALL_LANES, value, 31);
}

// What a tile has told the later ones so far. Cleared memory reads as NOTHING_YET.
enum State { NOTHING_YET, OWN_SUM, RUNNING_SUM };

// The state and the sum share one word, so nobody can see the one without the other. Each word has
// a sector to itself, so that the blocks that wait for it do not slow its neighbors down.
struct alignas(32) Notice {
    unsigned long long word;
};

__device__ void post(volatile Notice *notice, State state, int sum) {
    notice->word = (unsigned long long)state << 32 | (unsigned)sum;
}

// `volatile` makes every turn of the loop read memory again.
__device__ State wait_for(const volatile Notice *notice, int *sum) {
    unsigned long long word = notice->word;
    while (word >> 32 == NOTHING_YET)
        word = notice->word;
    *sum = (int)word;
    return (State)(word >> 32);
}

// One whole warp calls it, and gets the sum of all earlier tiles. The lanes look at 32 tiles at a
// time, nearest first, and add their sums up to the first that covers everything before it too.
__device__ int look_back(const Notice *notices, int tile) {
    int lane = threadIdx.x % 32, before = 0;
    unsigned finished = 0; // a bit for each lane that has found a running sum
    for (int other = tile - 1 - lane; !finished; other -= 32) {
        int sum = 0;
        State state = other >= 0 ? wait_for(&notices[other], &sum) : RUNNING_SUM;
        finished = __ballot_sync(ALL_LANES, state == RUNNING_SUM);
        int last_needed = finished ? __ffs(finished) - 1 : 31; // __ffs counts bits from 1
        before += from_last_lane(warp_scan(lane == 0 ? sum : 0));
    }
    return before;
}

// Every thread of the block calls it with the sum of its warp's values, and gets the sum of all the
// values that come before those.
__device__ int sum_before_warp(int warp_sum, Notice *notices, int tile) {
    __shared__ int sums[WARPS];
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    if (lane == 0) sums[warp] = warp_sum;
    __syncthreads();

    if (warp == 0) {
        int own = lane < WARPS ? sums[lane] : 0;
        int scanned = warp_scan(own), tile_sum = from_last_lane(scanned);

        // Posting before looking back is what lets later tiles go on without waiting for this one.
        if (lane == 0) post(&notices[tile], OWN_SUM, tile_sum);
        int before = look_back(notices, tile);
        if (lane == 0) post(&notices[tile], RUNNING_SUM, before + tile_sum);
        if (lane < WARPS) sums[lane] = before + scanned - own;
    }
    __syncthreads();
    return sums[warp];
}

__global__ void scan_kernel(const int *in, int *out, Notice *notices, int *tiles_taken, int n) {
    // Blocks may start in any order. With tiles handed out like this, a block only ever waits for
    // blocks that are already running.
    __shared__ int tile;
    if (threadIdx.x == 0) tile = atomicAdd(tiles_taken, 1);
    __syncthreads();

    // A warp has a stretch of the tile to itself, and reads it in rows of 32 fours.
    int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    int first = tile * TILE + warp * (TILE / WARPS) + 4 * lane;
    int4 fours[LOADS];
#pragma unroll
    for (int k = 0; k < LOADS; k++)
        fours[k] = load_four(in, first + k * 128, n);

    int sum = 0;
#pragma unroll
    for (int k = 0; k < LOADS; k++)
        sum += fours[k].x + fours[k].y + fours[k].z + fours[k].w;
    int before_row = sum_before_warp(from_last_lane(warp_scan(sum)), notices, tile);

#pragma unroll
    for (int k = 0; k < LOADS; k++) {
        int4 four = fours[k];
        int own = four.x + four.y + four.z + four.w, scanned = warp_scan(own);
        four.x += before_row + scanned - own;
        four.y += four.x;
        four.z += four.y;
        four.w += four.z;
        store_four(out, first + k * 128, n, four);
        before_row += from_last_lane(scanned);
    }
}

void scan(const int *in, int *out, void *scratch, int n) {
    int tiles = (n + TILE - 1) / TILE;
    Notice *notices = (Notice *)scratch;
    int *tiles_taken = (int *)(notices + tiles);
    CUDA_CHECK(cudaMemsetAsync(scratch, 0, tiles * sizeof(Notice) + sizeof(int)));
    scan_kernel<<<tiles, BLOCK_SIZE>>>(in, out, notices, tiles_taken, n);
    CUDA_CHECK_LAUNCH();
}
