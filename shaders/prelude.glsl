// The GLSL prelude's fetches: see render/rays/README.md. The binding points are those of render/gl/bindings.h.
//
// The host defines PROGRAM, COUNTING, BRICKED and CONSTANT_SPHERES; LAYERS, how many layers have samplers; LABELS,
// whether one may be a label map; PAGES, whether STORE_PAGES is bound; and SOFTWARE, for drivers on the processor.

struct LayerAccess {
    vec4 voxel_scale;  // From voxel space to texture coordinates.
    vec4 guide_scale;
    int first_table_entry;  // In `tables`.
    int first_transfer_entry;
    float last_transfer_entry;
    int padding;
};

layout(std140, binding = FRAME_BLOCK) uniform FrameBlock {
    Frame frame;
    LayerAccess layer_access[MOST_LAYERS];
};
layout(std140, binding = SPHERE_BLOCK) uniform SphereBlock { vec4 constant_spheres[CONSTANT_SPHERES]; };

layout(std430, binding = TABLE_STORE) readonly restrict buffer TableStore { uvec4 tables[]; };
layout(std430, binding = SHAPE_STORE) readonly restrict buffer ShapeStore { vec4 sphere_shapes[]; };
layout(std430, binding = COLOUR_STORE) readonly restrict buffer ColourStore { vec4 sphere_colours[]; };

layout(binding = VOXEL_UNIT) uniform sampler3D voxel_textures[LAYERS];
layout(binding = GUIDE_UNIT) uniform usampler3D guide_textures[LAYERS];

int fetch_count = 0;

Page pages[LAYERS];
#define PAGE pages[LAYERS == 1 ? 0 : layer]

// FOR_LAYER does STEP(slot) for the slot that is `layer`.
#if LAYERS == 1
#define FOR_LAYER(STEP) STEP(0)
#elif SOFTWARE
// llvmpipe takes minutes to compile samplers with a variable index.
#define IN_SLOT(STEP, slot) \
    if (slot < LAYERS && layer == slot) STEP((slot) % LAYERS);
#define IN_SLOTS(STEP, a, b, c, d) IN_SLOT(STEP, a) IN_SLOT(STEP, b) IN_SLOT(STEP, c) IN_SLOT(STEP, d)
#define FOR_LAYER(STEP) IN_SLOTS(STEP, 0, 1, 2, 3) IN_SLOTS(STEP, 4, 5, 6, 7)
#else
// The ray code's loops over layers are dynamically uniform, as an index into samplers must be.
#define FOR_LAYER(STEP) STEP(layer)
#endif

#if SOFTWARE && !LABELS
// llvmpipe runs both sides of a branch. This lets it see that those for label maps, the longest, are never taken.
LayerFrame without_labels(LayerFrame settings) {
    settings.kind = settings.kind == KIND_RGB ? KIND_RGB : KIND_SCALAR;
    return settings;
}
#define LAYER without_labels(frame.layers[layer])
#else
#define LAYER frame.layers[layer]
#endif

#define FILTER_VOXELS(i) texel = textureLod(voxel_textures[i], position * layer_access[i].voxel_scale.xyz, 0.0)
#define READ_VOXEL(i) texel = texelFetch(voxel_textures[i], ivec3(x, y, z), 0)
#define READ_GUIDE(i) code = textureLod(guide_textures[i], position * layer_access[i].guide_scale.xyz, 0.0).x

vec4 filtered_texel(int layer, vec3 position) {
    if (COUNTING) ++fetch_count;
    vec4 texel = vec4(0.0);
    FOR_LAYER(FILTER_VOXELS);
    return texel;
}

float value_at(RESOURCES, int layer, vec3 position) { return filtered_texel(layer, position).x; }
vec3 colour_at(RESOURCES, int layer, vec3 position) { return filtered_texel(layer, position).yzw; }

float texel_at(RESOURCES, int layer, int x, int y, int z) {
    if (COUNTING) ++fetch_count;
    vec4 texel = vec4(0.0);
    FOR_LAYER(READ_VOXEL);
    return texel.x;
}

int guide_at(RESOURCES, int layer, vec3 position) {
    uint code = 0u;
    FOR_LAYER(READ_GUIDE);
    return int(code);
}

// With one layer the index is a constant, and so is all that it selects.
#define ACCESS layer_access[LAYERS == 1 ? 0 : layer]

// See half_float_pairs() in render/transfer_tables.h.
vec4 transfer_at(RESOURCES, int layer, float x) {
    float place = clamp(x - 0.5, 0.0, ACCESS.last_transfer_entry);
    int entry = int(place);
    uvec4 pair = tables[ACCESS.first_transfer_entry + entry];
    return vec4(unpackHalf2x16(pair.x), unpackHalf2x16(pair.y)) +
           vec4(unpackHalf2x16(pair.z), unpackHalf2x16(pair.w)) * (place - float(entry));
}

vec4 table_at(RESOURCES, int layer, int index) { return uintBitsToFloat(tables[ACCESS.first_table_entry + index]); }

#if LAYERS == 1

layout(binding = GRADIENT_UNIT) uniform sampler3D gradient_texture;
layout(binding = RANGE_UNIT) uniform samplerBuffer range_texture;
layout(binding = GUIDE_BYTE_UNIT) uniform usamplerBuffer guide_byte_texture;

vec3 cached_gradient_at(RESOURCES, vec3 position) {
    if (COUNTING) ++fetch_count;
    return textureLod(gradient_texture, position * layer_access[0].voxel_scale.xyz, 0.0).xyz;
}

vec2 range_at(RESOURCES, int cell) { return texelFetch(range_texture, cell).xy; }
int guide_byte(RESOURCES, int cell) { return int(texelFetch(guide_byte_texture, cell).x); }

#else

// Eight layers' voxels and guides take all 16 samplers that OpenGL promises.
// Only the programs of one layer come to these.
vec3 cached_gradient_at(RESOURCES, vec3 position) { return vec3(0.0); }
vec2 range_at(RESOURCES, int cell) { return vec2(0.0); }
int guide_byte(RESOURCES, int cell) { return 0; }

#endif

vec4 constant_sphere(RESOURCES, int index) { return constant_spheres[index]; }
vec4 global_sphere(RESOURCES, int index) { return sphere_shapes[index]; }
vec4 sphere_colour(RESOURCES, int index) { return sphere_colours[index]; }

#define STAGING STAGES_SPHERES(PROGRAM)
#if STAGING
shared vec4 staged_spheres[TILE_SLOTS];
shared int staged_indices[TILE_SLOTS];
shared int staged_so_far;

vec4 tile_box(RESOURCES) {
    vec2 size = vec2(CAST_GROUP_WIDTH, CAST_GROUP_HEIGHT);
    return vec4(vec2(gl_WorkGroupID.xy) * size + vec2(0, frame.first_row), size);
}
int tile_thread(RESOURCES) { return int(gl_LocalInvocationID.x); }
void wait_for_tile(RESOURCES) {
    memoryBarrierShared();
    barrier();
}
void clear_stage(RESOURCES) { staged_so_far = 0; }
void stage_sphere(RESOURCES, vec4 sphere, int index) {
    int slot = atomicAdd(staged_so_far, 1);
    staged_spheres[slot] = sphere;
    staged_indices[slot] = index;
}
int staged_count(RESOURCES) { return staged_so_far; }
vec4 staged_sphere(RESOURCES, int slot) { return staged_spheres[slot]; }
int staged_index(RESOURCES, int slot) { return staged_indices[slot]; }
#endif

// Words, so that writing one never rewrites its neighbours. Blocks of their own, so that unused ones are dropped.
// The tree is only ever written in whole vectors, and is read far faster in them.
// GLSL 4.3 takes no sum as a binding.
#if FIRST_RAY_STORE != 4
#error the bindings of the stores must follow each other
#endif
layout(std430, binding = FIRST_RAY_STORE) restrict buffer Store0 { ivec4 store0[]; };
layout(std430, binding = 5) restrict buffer Store1 { int store1[]; };
layout(std430, binding = 6) restrict buffer Store2 { int store2[]; };
layout(std430, binding = 7) restrict buffer Store3 { int store3[]; };
#if PAGES
layout(std430, binding = 8) restrict buffer Store4 { int store4[]; };
#endif

int word_in(RESOURCES, int store, int i) {
#if PAGES
    if (store == 4) return store4[i];
#endif
    return store == 0 ? store0[i >> 2][i & 3] : store == 1 ? store1[i] : store == 2 ? store2[i] : store3[i];
}

void set_word(RESOURCES, int store, int i, int word) {
    if (store == 0) store0[i >> 2][i & 3] = word;
    if (store == 1) store1[i] = word;
    if (store == 2) store2[i] = word;
    if (store == 3) store3[i] = word;
#if PAGES
    if (store == 4) store4[i] = word;
#endif
}

vec4 vector_in(RESOURCES, int store, int i) {
    if (store == 0) return intBitsToFloat(store0[i]);
    return intBitsToFloat(ivec4(word_in(0, store, 4 * i), word_in(0, store, 4 * i + 1), word_in(0, store, 4 * i + 2),
                                word_in(0, store, 4 * i + 3)));
}

void set_vector(RESOURCES, int store, int i, vec4 v) {
    if (store == 0) {
        store0[i] = floatBitsToInt(v);
        return;
    }
    set_word(0, store, 4 * i, floatBitsToInt(v.x));
    set_word(0, store, 4 * i + 1, floatBitsToInt(v.y));
    set_word(0, store, 4 * i + 2, floatBitsToInt(v.z));
    set_word(0, store, 4 * i + 3, floatBitsToInt(v.w));
}

int fetches_made(RESOURCES) { return fetch_count; }
