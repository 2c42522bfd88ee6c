// Fetches from plain buffers, filtered here, for devices without the images that images.cl needs.

// TexelFormat.
#define UNORM8 0
#define UNORM16 1
#define FLOAT16 2
#define FLOAT32 3
#define RGBA8 4

FN float stored_value(__global const uchar* texels, int format, size_t index) {
    if (format == UNORM8) return texels[index];
    if (format == UNORM16) return ((__global const ushort*)texels)[index];
    if (format == FLOAT16) return vload_half(index, (__global const half*)texels);
    if (format == FLOAT32) return ((__global const float*)texels)[index];
    return texels[4 * index];
}

FN float normalised(float stored, int format) {
    if (format == FLOAT16 || format == FLOAT32) return stored;
    return format == UNORM16 ? fraction_of(stored, 65535.0f) : fraction_of(stored, 255.0f);
}

/// A pool has no guide, and keeps its size in that buffer.
FN vec3 texture_size(RESOURCES, int layer) {
    if (!BRICKED || LAYER.first_page == 0) return xyz(LAYER.size);
    __global const uchar* size = OF_LAYER(ITSELF, guide, 0);
    return xyz(*(__global const float4*)size);
}

/// The eight voxels around a position: the first, how far on the next is along each axis, and the weights.
STRUCT(Neighbours) {
    size_t first;
    size_t x;
    size_t y;
    size_t z;
    float3 fraction;
};

FN size_t index_in(int3 size, int3 place) { return ((size_t)place.z * size.y + place.y) * size.x + place.x; }

FN Neighbours neighbours_of(vec3 position, vec3 extent) {
    const float3 place = KEPT_WITHIN(position - 0.5f, extent - 1.0f);
    const int3 low = convert_int3(place);
    const int3 size = convert_int3(extent);
    Neighbours around;
    around.first = index_in(size, low);
    around.x = low.x + 1 < size.x ? 1 : 0;
    around.y = low.y + 1 < size.y ? size.x : 0;
    around.z = low.z + 1 < size.z ? (size_t)size.x * size.y : 0;
    around.fraction = place - convert_float3(low);
    return around;
}

// mix() is a + (b - a) f, which keeps an even region exactly even.
#define ALONG_X(read, i) mix(read(i), read((i) + around.x), around.fraction.x)
#define ALONG_Y(read, i) mix(ALONG_X(read, i), ALONG_X(read, (i) + around.y), around.fraction.y)
#define TRILINEAR(read) mix(ALONG_Y(read, around.first), ALONG_Y(read, around.first + around.z), around.fraction.z)

FN float value_at(RESOURCES, int layer, vec3 position) {
    count_fetch(bindings);
    __global const uchar* texels = OF_LAYER(ITSELF, voxels, 0);
    const int format = OF_LAYER(ITSELF, format, 0);
    const Neighbours around = neighbours_of(position, texture_size(resources, layer));
#define VALUE(i) stored_value(texels, format, i)
    return normalised(TRILINEAR(VALUE), format);
}

FN vec3 colour_at(RESOURCES, int layer, vec3 position) {
    count_fetch(bindings);
    __global const uchar* texels = OF_LAYER(ITSELF, voxels, 0);
    const Neighbours around = neighbours_of(position, texture_size(resources, layer));
#define COLOUR(i) convert_float3(((__global const uchar4*)texels)[i].yzw)
    return TRILINEAR(COLOUR) * (1.0f / 255.0f);
}

FN float texel_at(RESOURCES, int layer, int x, int y, int z) {
    count_fetch(bindings);
    const size_t index = index_in(convert_int3(texture_size(resources, layer)), (int3)(x, y, z));
    const int format = OF_LAYER(ITSELF, format, 0);
    return normalised(stored_value(OF_LAYER(ITSELF, voxels, 0), format, index), format);
}

/// Gradients are cached only in images, so no program that runs comes here.
FN vec3 cached_gradient_at(RESOURCES, vec3 position) { return 0.0f; }
