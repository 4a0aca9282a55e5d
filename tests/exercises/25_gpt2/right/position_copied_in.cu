// Other shapes for every kernel: 8-byte loads, a sigmoid for GELU, and half a warp for each key.
// The embedding is inside the graph, and a copy brings it the token and the position.
#include "cuda_check.h"
#include "gpt2_layout.h"

#include <string.h>

template <class Combine>
__device__ float over_warp(float value, Combine combine) {
    for (int mask = 1; mask < 32; mask *= 2)
        value = combine(value, __shfl_xor_sync(~0u, value, mask));
    return value;
}

template <class Combine>
__device__ float over_block(float value, float neutral, Combine combine) {
    __shared__ float parts[32];
    value = over_warp(value, combine);
    __syncthreads();
    if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = value;
    __syncthreads();
    return over_warp(threadIdx.x % 32 < blockDim.x / 32 ? parts[threadIdx.x % 32] : neutral,
                     combine);
}

struct Plus {
    __device__ float operator()(float a, float b) const {
        return a + b;
    }
};

struct Larger {
    __device__ float operator()(float a, float b) const {
        return fmaxf(a, b);
    }
};

struct alignas(8) Four {
    half2 low, high;
};

__global__ void gemv(const Four *weights, const float *bias, const float4 *in, float *out, int rows,
                     int fours, bool gelu, bool adds) {
    int row = blockIdx.x * blockDim.y + threadIdx.y;
    if (row >= rows) return;
    float sum = 0, offset = bias[row], before = adds && threadIdx.x == 0 ? out[row] : 0;
#pragma unroll 6
    for (int i = threadIdx.x; i < fours; i += 32) {
        Four w = weights[(size_t)row * fours + i];
        float4 x = in[i];
        sum += __low2float(w.low) * x.x + __high2float(w.low) * x.y + __low2float(w.high) * x.z +
               __high2float(w.high) * x.w;
    }
    sum = over_warp(sum, Plus());
    if (threadIdx.x) return;
    sum += offset + before;
    if (gelu) sum /= 1 + __expf(-1.5957691f * sum * (1 + 0.044715f * sum * sum));
    out[row] = sum;
}

#define PRODUCT(name, gelu, adds)                                                                  \
    void name(const half *weights, const float *bias, const float *in, float *out, int rows,       \
              int cols, cudaStream_t stream) {                                                     \
        gemv<<<(rows + 3) / 4, dim3(32, 4), 0, stream>>>(                                          \
            (const Four *)weights, bias, (const float4 *)in, out, rows, cols / 4, gelu, adds);     \
    }

PRODUCT(linear, false, false)
PRODUCT(linear_gelu, true, false)
PRODUCT(linear_residual, false, true)

__global__ void normalize(const float4 *in, const float4 *weight, const float4 *bias, float4 *out,
                          int width) {
    int i = min(threadIdx.x, width / 4 - 1);
    bool counts = i == threadIdx.x;
    float4 x = in[i], w = weight[i], b = bias[i];
    float mean = over_block(counts * (x.x + x.y + x.z + x.w), 0, Plus()) / width;
    x = {x.x - mean, x.y - mean, x.z - mean, x.w - mean};
    float squares = counts * (x.x * x.x + x.y * x.y + x.z * x.z + x.w * x.w);
    float scale = 1 / sqrtf(over_block(squares, 0, Plus()) / width + 1e-5f);
    if (counts)
        out[i] = {x.x * scale * w.x + b.x, x.y * scale * w.y + b.y, x.z * scale * w.z + b.z,
                  x.w * scale * w.w + b.w};
}

void layer_norm(const float *in, const float *weight, const float *bias, float *out, int width,
                cudaStream_t stream) {
    normalize<<<1, (width + 127) / 128 * 32, 0, stream>>>(
        (const float4 *)in, (const float4 *)weight, (const float4 *)bias, (float4 *)out, width);
}

__global__ void __launch_bounds__(1024) attention(const float *qkv, float *keys, float *values,
                                                  const int *position, float *out, int width) {
    __shared__ float4 parts[64][16];
    int t = threadIdx.x, last = *position, col = 16 * blockIdx.x + t % 16, fours = width / 4;
    float4 *key_rows = (float4 *)keys + col, *value_rows = (float4 *)values + col;
    const float4 *own = (const float4 *)qkv + col;
    float4 query = own[0], new_key = own[fours], new_value = own[2 * fours], sum = {};
    if (t / 16 == last % 64) key_rows[last * fours] = new_key, value_rows[last * fours] = new_value;
    float most = -1e30f, total = 0;
    for (int p = t / 16; p <= last; p += 64) {
        float4 key = key_rows[p * fours], value = value_rows[p * fours];
        float score = (query.x * key.x + query.y * key.y + query.z * key.z + query.w * key.w) / 8;
        for (int mask = 1; mask < 16; mask *= 2)
            score += __shfl_xor_sync(0xffffu << (t & 16), score, mask);
        float old = __expf(fminf(most - score, 0)), fresh = __expf(fminf(score - most, 0));
        most = fmaxf(most, score);
        total = total * old + fresh;
        sum = {sum.x * old + fresh * value.x, sum.y * old + fresh * value.y,
               sum.z * old + fresh * value.z, sum.w * old + fresh * value.w};
    }
    float share = __expf(most - over_block(most, -INFINITY, Larger()));
    parts[t / 16][t % 16] = {sum.x * share, sum.y * share, sum.z * share, sum.w * share};
    total = over_block(total * share, 0, Plus()) / 16;
    if (t >= 64) return;
    float column = 0;
    for (int part = 0; part < 64; part++)
        column += ((float *)parts[part])[t];
    out[64 * blockIdx.x + t] = column / total;
}

void attend(const float *qkv, float *keys, float *values, const int *position, float *out,
            int width, int, cudaStream_t stream) {
    attention<<<width / 64, 1024, 0, stream>>>(qkv, keys, values, position, out, width);
}

// First the largest logit, and then the lowest index that has it, which a float holds exactly.
__global__ void __launch_bounds__(1024) argmax(const float *logits, int *next, int vocabulary) {
    float best = -INFINITY;
    int token = 0;
    for (int i = threadIdx.x; i < vocabulary; i += 1024)
        if (logits[i] > best) best = logits[i], token = i;
    bool has_best = best == over_block(best, -INFINITY, Larger());
    float first = -over_block(has_best ? -token : -INFINITY, -INFINITY, Larger());
    if (threadIdx.x == 0) *next = (int)first;
}

void pick_token(const float *logits, int *next, int vocabulary, cudaStream_t stream) {
    argmax<<<1, 1024, 0, stream>>>(logits, next, vocabulary);
}

// state holds the token and the position.
__global__ void embed(const half *tokens, const float *positions, const int *state, float *x) {
    int i = 64 * blockIdx.x + threadIdx.x, width = 64 * gridDim.x;
    x[i] = (float)tokens[state[0] * width + i] + positions[state[1] * width + i];
}

void decode_step(const half *m, const float *v, float *cache, float *x, float *logits, int *next,
                 int layers, int width, int vocabulary, int context, int token, int position) {
    static cudaStream_t s;
    static cudaGraphExec_t pass;
    static size_t known[10];
    const size_t now[] = {(size_t)m,          (size_t)v,      (size_t)cache,  (size_t)x,
                          (size_t)logits,     (size_t)next,   (size_t)layers, (size_t)width,
                          (size_t)vocabulary, (size_t)context};
    float *a = x + width, *b = a + 4 * width;
    int *state = (int *)(b + 4 * width);
    if (!s) CUDA_CHECK(cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking));
    if (memcmp(now, known, sizeof now) != 0) {
        memcpy(known, now, sizeof now);
        Gpt2Sizes sizes = {layers, width, vocabulary, context};
        Gpt2Layout all = gpt2_layout(sizes);
        CUDA_CHECK(cudaStreamBeginCapture(s, cudaStreamCaptureModeThreadLocal));
        embed<<<width / 64, 64, 0, s>>>(m + all.token_embeddings, v + all.position_embeddings,
                                        state, x);
        for (int i = 0; i < layers; i++) {
            Gpt2Layer l = gpt2_layer(sizes, i);
            layer_norm(x, v + l.attention_norm.weight, v + l.attention_norm.bias, a, width, s);
            linear(m + l.qkv.weights, v + l.qkv.bias, a, b, l.qkv.rows, l.qkv.cols, s);
            attend(b, cache + l.keys, cache + l.values, state + 1, a, width, context, s);
            linear_residual(m + l.projection.weights, v + l.projection.bias, a, x, width, width, s);
            layer_norm(x, v + l.mlp_norm.weight, v + l.mlp_norm.bias, a, width, s);
            linear_gelu(m + l.up.weights, v + l.up.bias, a, b, l.up.rows, l.up.cols, s);
            linear_residual(m + l.down.weights, v + l.down.bias, b, x, l.down.rows, l.down.cols, s);
        }
        layer_norm(x, v + all.final_norm.weight, v + all.final_norm.bias, a, width, s);
        linear(m + all.logits.weights, v + all.logits.bias, a, logits, vocabulary, width, s);
        pick_token(logits, next, vocabulary, s);
        cudaGraph_t graph;
        CUDA_CHECK(cudaStreamEndCapture(s, &graph));
        if (pass) CUDA_CHECK(cudaGraphExecDestroy(pass));
        CUDA_CHECK(cudaGraphInstantiate(&pass, graph));
        CUDA_CHECK(cudaGraphDestroy(graph));
    }
    int input[] = {token, position};
    CUDA_CHECK(cudaMemcpyAsync(state, input, sizeof input, cudaMemcpyHostToDevice, s));
    CUDA_CHECK(cudaGraphLaunch(pass, s));
}
