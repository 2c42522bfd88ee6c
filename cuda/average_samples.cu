// A user's kernel draws one sample of each pixel; this gives it several.
#include "cuda/check.h"
#include "cuda/user_kernel.h"

namespace raylume::cuda {
namespace {

__global__ void average_kernel(uchar4* pixels, float4* means, int count, float weight) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    const uchar4 sample = pixels[i];
    // The first sample must not read the means, which may hold NaN.
    const float4 old = weight < 1.0f ? means[i] : float4{};
    const auto blend = [&](float mean, unsigned char level) { return mean + (level / 255.0f - mean) * weight; };
    const float4 mean{blend(old.x, sample.x), blend(old.y, sample.y), blend(old.z, sample.z), 1.0f};
    means[i] = mean;
    pixels[i] = make_uchar4(mean.x * 255.0f + 0.5f, mean.y * 255.0f + 0.5f, mean.z * 255.0f + 0.5f, 255);
}

}  // namespace

void launch_average_samples(const rays::Frame& frame, const Target& target, cudaStream_t stream) {
    constexpr int threads = 256;
    const int first = frame.first_row * frame.width;
    const int count = frame.end_row * frame.width - first;
    average_kernel<<<(count + threads - 1) / threads, threads, 0, stream>>>(target.pixels + first, target.means + first,
                                                                            count, frame.sample_weight);
    check(cudaGetLastError(), "averaging the samples");
}

}  // namespace raylume::cuda
