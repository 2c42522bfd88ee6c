// What the ray code reads through, apart from the voxel fetches of images.cl or buffers.cl.

#if FRAME_BY_VALUE
#define FRAME_POINTER const Frame*
// Such a frame has no clip planes. With the loop over them gone, no index into the frame is left to run time, which
// could make a compiler copy it from constant memory to each work-item's stack.
#define clip_count clip_count * 0
#else
#define FRAME_POINTER __constant Frame*
#endif
#define FRAME (*frame)
#define LAYER FRAME.layers[MOST_LAYERS == 1 ? 0 : layer]

#define PAGE bindings->pages[MOST_LAYERS == 1 ? 0 : layer]

#if IMAGES
#define VOXELS __read_only image3d_t
#else
#define VOXELS __global const uchar* restrict
#endif

// Images can be neither members nor elements, so each layer's have names of their own.
// OF_LAYER(read, voxels, place) is read(voxels3, place) where `layer` is 3.
#define OF_2(read, a, b, place) (layer & 1 ? read(b, place) : read(a, place))
#define OF_4(read, a, b, c, d, place) (layer & 2 ? OF_2(read, c, d, place) : OF_2(read, a, b, place))
#if MOST_LAYERS == 1
#define EACH_LAYER(list) list(0)
#define OF_LAYER(read, name, place) read(name##0, place)
#elif MOST_LAYERS == 2
#define EACH_LAYER(list) list(0), list(1)
#define OF_LAYER(read, name, place) OF_2(read, name##0, name##1, place)
#elif MOST_LAYERS == 4
#define EACH_LAYER(list) list(0), list(1), list(2), list(3)
#define OF_LAYER(read, name, place) OF_4(read, name##0, name##1, name##2, name##3, place)
#else
#define EACH_LAYER(list) list(0), list(1), list(2), list(3), list(4), list(5), list(6), list(7)
#define OF_LAYER(read, name, place)                                    \
    (layer & 4 ? OF_4(read, name##4, name##5, name##6, name##7, place) \
               : OF_4(read, name##0, name##1, name##2, name##3, place))
#endif

#define LAYER_PARAMETERS(i)                                                                               \
    VOXELS voxels##i, __global const uchar *restrict guide##i, __global const float4 *restrict tables##i, \
        __global const uint4 *restrict transfer##i, float transfer_entries##i, int format##i
#define LAYER_ARGUMENTS(i) voxels##i, guide##i, tables##i, transfer##i, transfer_entries##i, format##i

#if !HAS_VOLUMES
// This kernel has no layer, but the code that would read one must still compile.
#define VOLUME_PARAMETERS int no_volume
#define VOLUME_ARGUMENTS no_volume
#undef OF_LAYER
#define OF_LAYER(read, name, place) 0
#elif READS_GRADIENT_CACHE(PROGRAM)
#define VOLUME_PARAMETERS EACH_LAYER(LAYER_PARAMETERS), __read_only image3d_t gradients
#define VOLUME_ARGUMENTS EACH_LAYER(LAYER_ARGUMENTS), gradients
#else
#define VOLUME_PARAMETERS EACH_LAYER(LAYER_PARAMETERS)
#define VOLUME_ARGUMENTS EACH_LAYER(LAYER_ARGUMENTS)
#endif

#define STAGING STAGES_SPHERES(PROGRAM)

STRUCT(Stage) {
    float4 spheres[TILE_SLOTS];
    int indices[TILE_SLOTS];
    int count;
};

/// A kernel fills in what it has.
STRUCT(Bindings) {
    int fetches;
    int float_ranges;  // Else a range is two 16-bit fractions.
    __global const uchar* ranges;
    __constant float4* constant_spheres;
    __global const float4* sphere_shapes;
    __global const float4* sphere_colours;
    __global float4* stores[STORE_COUNT];
    __local Stage* stage;
    Page pages[MOST_LAYERS];
};

#define RESOURCES FRAME_POINTER frame, Bindings *bindings, VOLUME_PARAMETERS
#define resources frame, bindings, VOLUME_ARGUMENTS

FN void count_fetch(Bindings* bindings) {
    if (COUNTING) ++bindings->fetches;
}

/// Unlike clamp(), this keeps a NaN within a buffer too.
#define KEPT_WITHIN(x, last) fmin(fmax(x, 0.0f), last)

/// Correctly rounded, which division in OpenCL need not be: a range must end on the very values that fetches return.
FN float fraction_of(float part, float whole) {
    const float estimate = part * (1.0f / whole);
    return fma(fma(-estimate, whole, part), 1.0f / whole, estimate);
}

FN vec2 range_at(RESOURCES, int cell) {
    if (bindings->float_ranges) return ((__global const float2*)bindings->ranges)[cell];
    const ushort2 range = ((__global const ushort2*)bindings->ranges)[cell];
    return (float2)(fraction_of(range.x, 65535.0f), fraction_of(range.y, 65535.0f));
}

#define ITSELF(name, unused) name
#define ELEMENT(array, index) array[index]

/// The voxels alone keep a GPU's texture units busy, so this and the guide are buffers on every device.
/// Element i holds entry i - 1 and the way from there to entry i, as eight half floats.
FN vec4 transfer_at(RESOURCES, int layer, float x) {
    // Adding this leaves the nearest whole number in the low bits, several times faster than a conversion.
    const float shift = 0x1p23f;
    const float entries = OF_LAYER(ITSELF, transfer_entries, 0);
    const float place = KEPT_WITHIN(x, entries);
    const float shifted = place + shift;
    const uint index = as_uint(shifted) - as_uint(shift);
    const uint4 halves = OF_LAYER(ELEMENT, transfer, index);
    const float8 pair = vload_half8(0, (const half*)&halves);
    return pair.lo + pair.hi * (place - (shifted - shift) + 0.5f);
}

/// Rays stray from the volume by rounding alone. Truncation and the spare cell at the end of each axis absorb that.
FN int guide_at(RESOURCES, int layer, vec3 position) {
    const uint3 cell = as_uint3(convert_int3(position * (1.0f / CELL_VOXELS)));
    const uint last = LAYER.cells_x * LAYER.cells_y * LAYER.cells_z - 1;
    const uint index = min((cell.z * LAYER.cells_y + cell.y) * LAYER.cells_x + cell.x, last);
    return OF_LAYER(ELEMENT, guide, index);
}

FN vec4 table_at(RESOURCES, int layer, int index) { return OF_LAYER(ELEMENT, tables, index); }
FN int guide_byte(RESOURCES, int cell) {
    const int layer = 0;
    return OF_LAYER(ELEMENT, guide, cell);
}
FN vec4 constant_sphere(RESOURCES, int index) { return bindings->constant_spheres[index]; }
FN vec4 global_sphere(RESOURCES, int index) { return bindings->sphere_shapes[index]; }
FN vec4 sphere_colour(RESOURCES, int index) { return bindings->sphere_colours[index]; }
FN vec4 vector_in(RESOURCES, int store, int index) { return bindings->stores[store][index]; }
FN int word_in(RESOURCES, int store, int index) { return ((__global int*)bindings->stores[store])[index]; }
FN void set_vector(RESOURCES, int store, int index, vec4 v) { bindings->stores[store][index] = v; }
FN void set_word(RESOURCES, int store, int index, int word) { ((__global int*)bindings->stores[store])[index] = word; }
FN int fetches_made(RESOURCES) { return bindings->fetches; }

#if STAGING
FN vec4 tile_box(RESOURCES) {
    return (float4)(get_global_id(0) - get_local_id(0), get_global_id(1) - get_local_id(1), get_local_size(0),
                    get_local_size(1));
}
FN int tile_thread(RESOURCES) { return get_local_id(1) * get_local_size(0) + get_local_id(0); }
FN void wait_for_tile(RESOURCES) { barrier(CLK_LOCAL_MEM_FENCE); }
FN void clear_stage(RESOURCES) { bindings->stage->count = 0; }
FN void stage_sphere(RESOURCES, vec4 sphere, int index) {
    const int slot = atomic_inc(&bindings->stage->count);
    bindings->stage->spheres[slot] = sphere;
    bindings->stage->indices[slot] = index;
}
FN int staged_count(RESOURCES) { return bindings->stage->count; }
FN vec4 staged_sphere(RESOURCES, int slot) { return bindings->stage->spheres[slot]; }
FN int staged_index(RESOURCES, int slot) { return bindings->stage->indices[slot]; }
#endif
