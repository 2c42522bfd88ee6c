#include "render/opencl/round_trips.h"

#include <algorithm>

#include "embedded/opencl_pipe.h"

namespace raylume::opencl {
namespace {

using Words = std::vector<std::uint32_t>;

/// Zeroed, so that words which never arrive cannot be left over from an earlier trip.
cl::Buffer blank_buffer(const Context& context, std::size_t bytes) {
    cl::Buffer buffer = context.allocate(bytes, "a test buffer");
    context.queue().enqueueFillBuffer(buffer, cl_uint{0}, 0, bytes);
    context.queue().finish();
    return buffer;
}

cl::Buffer buffer_of(const Context& context, std::span<const std::uint32_t> words) {
    cl::Buffer buffer = context.allocate(words.size_bytes(), "a test buffer");
    context.queue().enqueueWriteBuffer(buffer, CL_TRUE, 0, words.size_bytes(), words.data());
    return buffer;
}

Words read_words(const cl::CommandQueue& queue, const cl::Buffer& buffer, std::size_t count) {
    Words words(count);
    queue.enqueueReadBuffer(buffer, CL_TRUE, 0, count * sizeof words[0], words.data());
    return words;
}

/// Holds back what is queued on `later` from now on until `earlier` has done all that it has now.
void order_after(const cl::CommandQueue& earlier, const cl::CommandQueue& later) {
    std::vector<cl::Event> marker(1);
    earlier.enqueueMarkerWithWaitList(nullptr, marker.data());
    earlier.flush();
    later.enqueueBarrierWithWaitList(&marker);
}

/// The words hop from buffer to buffer, on each queue in turn. The host waits only at the end.
Words through_two_queues(const Context& context, std::span<const std::uint32_t> words) {
    const std::size_t bytes = words.size_bytes();
    const std::array stops{buffer_of(context, words), blank_buffer(context, bytes), blank_buffer(context, bytes),
                           blank_buffer(context, bytes)};
    std::array queues{context.queue(), cl::CommandQueue(context.handle(), context.device())};
    for (std::size_t hop = 1; hop < stops.size(); ++hop) {
        queues[0].enqueueCopyBuffer(stops.at(hop - 1), stops.at(hop), 0, 0, bytes);
        order_after(queues[0], queues[1]);
        std::swap(queues[0], queues[1]);
    }
    return read_words(queues[0], stops.back(), words.size());
}

Words through_migration(const Context& context, std::span<const std::uint32_t> words) {
    const cl::CommandQueue& queue = context.queue();
    const cl::Buffer migrant = buffer_of(context, words);
    const cl::Buffer copy = blank_buffer(context, words.size_bytes());
    queue.enqueueMigrateMemObjects({migrant}, CL_MIGRATE_MEM_OBJECT_HOST);
    queue.enqueueMigrateMemObjects({migrant}, 0);
    queue.enqueueCopyBuffer(migrant, copy, 0, 0, words.size_bytes());
    return read_words(queue, copy, words.size());
}

Words through_pipe(const Context& context, std::span<const std::uint32_t> words) {
    const cl::Program program = context.build(std::string(embedded::opencl_pipe()),
                                              is_at_least(context.device(), "3.0") ? "-cl-std=CL3.0" : "-cl-std=CL2.0");
    const auto count = static_cast<cl_uint>(words.size());
    cl_int status = CL_SUCCESS;
    const cl::Memory pipe(clCreatePipe(context.handle()(), 0, sizeof(cl_uint2), count, nullptr, &status), false);
    if (status != CL_SUCCESS) throw cl::Error(status, "clCreatePipe");

    const cl::CommandQueue& queue = context.queue();
    const cl::Buffer sent = buffer_of(context, words);
    const cl::Buffer received = blank_buffer(context, words.size_bytes());
    const Kernel::Range range{{words.size(), 1, 1}, {64, 1, 1}};
    const cl::Event filled = Kernel(program, "send", context.device()).pass(sent, count, pipe).launch(queue, range);
    Kernel(program, "receive", context.device()).pass(received, count, pipe).launch(queue, range, {filled});
    return read_words(queue, received, words.size());
}

}  // namespace

std::vector<RoundTrip> make_round_trips(const Context& context, std::span<const std::uint32_t> words) {
    std::vector<RoundTrip> trips;
    const auto travel = [&](const std::string& way, auto trip) {
        trips.push_back({way, attempt("testing the " + way, [&] { return trip(context, words); })});
    };
    travel("two queues", through_two_queues);
    travel("migrated buffer", through_migration);
    if (std::ranges::count(context.info().features, "pipes") > 0) travel("pipe", through_pipe);
    return trips;
}

}  // namespace raylume::opencl
