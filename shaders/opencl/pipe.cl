// Two kernels and a pipe between them, for the self-test. Pipes need OpenCL C 2.0 or 3.0.
// A packet is a place and the word for it, since work-items use the pipe in any order.

__kernel void send(__global const uint* words, uint count, __write_only pipe uint2 packets) {
    const uint i = get_global_id(0);
    if (i >= count) return;
    const uint2 packet = (uint2)(i, words[i]);
    write_pipe(packets, &packet);
}

__kernel void receive(__global uint* words, uint count, __read_only pipe uint2 packets) {
    uint2 packet;
    if (get_global_id(0) < count && read_pipe(packets, &packet) == 0 && packet.x < count) words[packet.x] = packet.y;
}
