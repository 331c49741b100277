/// Checks a half-precision CUDA kernel against a float reference, with the core single header in host code.
///
///     nvcc -std=c++20 -I single_include examples/cuda_axpy.cu -o cuda_axpy && ./cuda_axpy
///
/// Exit status: 0 they agree, 1 they differ, 2 the kernel could not be run.
#include <assay/assay_core.hpp>

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <iostream>
#include <vector>

static_assert(assay::tensor_element<__half> && assay::tensor_element<__nv_bfloat16>);

__global__ void axpy(float a, const __half* x, __half* y, int size) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < size) y[i] = __float2half(a * __half2float(x[i]) + __half2float(y[i]));
}

int main() {
    constexpr int size = 4096;
    constexpr int bytes = size * sizeof(__half);
    std::vector<__half> x, y;
    std::vector<float> expected;
    for (int i = 0; i < size; ++i) {
        x.push_back(__float2half(i / 512.0F));
        y.push_back(__float2half(1.0F / (i + 1)));
        expected.push_back(0.3F * __half2float(x[i]) + __half2float(y[i]));
    }

    __half* device = nullptr;
    if (cudaMalloc(&device, 2 * bytes) == cudaSuccess) {
        cudaMemcpy(device, x.data(), bytes, cudaMemcpyHostToDevice);
        cudaMemcpy(device + size, y.data(), bytes, cudaMemcpyHostToDevice);
        axpy<<<size / 256, 256>>>(0.3F, device, device + size, size);
        cudaMemcpy(y.data(), device + size, bytes, cudaMemcpyDeviceToHost);  // assay reads host memory only.
        cudaFree(device);
    }
    if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) {
        std::cerr << "cannot run the kernel: " << cudaGetErrorString(status) << '\n';
        return 2;
    }

    const assay::comparison result = assay::compare(y, expected);
    std::cout << result << '\n';
    return result ? 0 : 1;
}
