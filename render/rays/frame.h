// A frame's flat settings. Only scalars and vec4s, in groups of 16 bytes, so that the layout is the same in C++,
// CUDA, OpenCL C and a std140 block.
//
// Scene space has its origin at the centre of the scene and a radius near 1. In voxel space the centre of voxel i
// is at i + 0.5. Values are what a fetch returns, so 0 to 1 for integer voxels.

#ifndef MOST_LAYERS  // A prelude may cut the frame short.
#define MOST_LAYERS 8
#endif
#define MOST_CLIP_PLANES 22  // With the crop box's six.

// What PROGRAM may be. Those before the general one draw at most one scalar layer, without gradient points.
#define PROGRAM_SPHERES 0
#define PROGRAM_DVR 1
#define PROGRAM_DVR_SHADED 2
#define PROGRAM_DVR_CACHED 3
#define PROGRAM_LIT_CACHED 4  // These two are dvr with a light volume.
#define PROGRAM_LIT 5
#define PROGRAM_EXTREME 6
#define PROGRAM_AVERAGE 7
#define PROGRAM_ISO 8
#define PROGRAM_GENERAL 9
#define PROGRAM_FULL 10  // The general one, with tricubic filtering, shells and the light volume too.
#define PROGRAM_SLICE 11
#define PROGRAM_DEVELOP 12  // Shows the film of path mode.
// From here on they are passes: see passes.h.
#define FIRST_PASS 13
#define PROGRAM_LIGHT_MEASURE FIRST_PASS
#define PROGRAM_LIGHT_SHRINK (FIRST_PASS + 1)
#define PROGRAM_LIGHT_CAST (FIRST_PASS + 2)
#define PROGRAM_LIGHT_PACK (FIRST_PASS + 3)
#define PROGRAM_DENOISE_GATHER (FIRST_PASS + 4)
#define PROGRAM_DENOISE_MEASURE (FIRST_PASS + 5)
#define PROGRAM_DENOISE_FILTER (FIRST_PASS + 6)
#define PROGRAM_PATH (FIRST_PASS + 7)  // One scalar layer, without gradient points, and no spheres.
#define PROGRAM_PATH_GENERAL (FIRST_PASS + 8)
#define PROGRAM_MAJORANT_RANGES (FIRST_PASS + 9)
#define PROGRAM_MAJORANTS (FIRST_PASS + 10)
#define PROGRAM_MAJORANT_SPREAD (FIRST_PASS + 11)
#define PROGRAM_FIT_TREE (FIRST_PASS + 12)
#define PROGRAM_FIND_SPHERES (FIRST_PASS + 13)
#define PROGRAM_LIGHT_SPHERES (FIRST_PASS + 14)
#define PROGRAM_SHADE_SPHERES (FIRST_PASS + 15)
#define PROGRAM_LIGHT_SWEEP (FIRST_PASS + 16)
#define PROGRAM_BRICK_GUIDE (FIRST_PASS + 17)
#define PROGRAM_COUNT (FIRST_PASS + 18)

// The programs whose threads may work together on a tile: see sphere_tiles.h.
#define STAGES_SPHERES(program) ((program) == PROGRAM_SPHERES || (program) == PROGRAM_FIND_SPHERES)
#define TILE_SLOTS 512
#define SPHERE_PATTERN 5    // The side of the square of pixels that share out directions: see sphere_light.h.
#define ON_THE_PLANE 3e-7f  // A centre this far past a clip plane may lie on it, but for rounding.

#define HAS_ONE_LAYER(program) ((program) < PROGRAM_GENERAL || (program) == PROGRAM_PATH)
#define READS_GRADIENT_CACHE(program) ((program) == PROGRAM_DVR_CACHED || (program) == PROGRAM_LIT_CACHED)

// Buffers that the ray code lays out for itself. OpenGL promises room for four, so only bricks use the last.
#define STORE_TREE 0    // Over the spheres.
#define STORE_LIGHTS 1  // Lights, the environment and materials.
#define STORE_GRIDS 2   // What is cached of the volumes: bounds on their extinction, or the light in them.
#define STORE_FILM 3    // What is kept for each pixel.
#define STORE_PAGES 4   // Where the bricks lie, what they hold, and which of them rays have asked for.
#define STORE_COUNT 5

// The planes of STORE_FILM: see film.h.
#define FILM_LIGHT 0   // Linear radiance before exposure, and alpha: the share of the pixel that hides the background.
#define FILM_ALBEDO 1  // Linear albedo, and the square of the radiance's luminance.
#define FILM_SHAPE 2   // The normal, shorter where there is less of a surface, and the depth along the camera's ray.
#define FILM_DENOISER 3  // The first of the denoiser's own.

// What becomes of a path that asks for a brick and gets a stand-in.
#define STAND_INS_STOP 0
#define STAND_INS_SHOW 1  // A pixel's first shows until it is traced again.
#define STAND_INS_COUNT 2

#define TONEMAP_AGX 0
#define TONEMAP_NONE 1

#define MODE_DVR 0
#define MODE_MIP 1
#define MODE_MINIP 2
#define MODE_AVERAGE 3
#define MODE_ISO 4
#define MODE_PATH 5

#define KIND_SCALAR 0
#define KIND_RGB 1
#define KIND_LABELS 2

#define SLICE_SMOOTH 1
#define SLICE_OUTLINE 2
#define SLICE_TRANSFER_COLOURS 4

// A ray is cut into segments that move SEGMENT_VOXELS along its fastest axis. A segment reads only voxels of the
// cell that holds its midpoint and of the cells that touch that one, so one byte of the guide speaks for all of it.
#define CELL_VOXELS 4
// That holds up to 7. A whole number would put the samples at the same place in every voxel, which biases noisy data.
#define SEGMENT_VOXELS 6.618f
// The tricubic filter reaches a voxel further each way.
#define CUBIC_SEGMENT_VOXELS 4.618f

#define LIGHT_LEVELS 4  // Of the light volume's cells: see light_passes.h.

// Larger than any length or value, and still finite, since OpenCL leaves min() and max() of infinities undefined.
#define FAR_AWAY 3.0e38f

// The host writes guide bytes too: see steps.h.
#define GUIDE_EMPTY 128
#define GUIDE_RISE_LEVELS 254.0f

// A page's record in STORE_PAGES has this many vectors. In place of a guide's first word it may hold PAGE_CLEAR, or
// PAGE_EVEN - the one byte that speaks for all of it.
#define PAGE_VECTORS 3
#define PAGE_CLEAR (-1)
#define PAGE_EVEN (-2)

/// The box of a layer in bricks that a ray is reading, and where that lies in the layer's pool: see bricks.h.
STRUCT(Page) {
    vec3 low;
    vec3 high;
    vec3 scale;  // From voxel space to the pool's.
    vec3 offset;
    vec3 brick_offset;  // In its place, for voxels from the brick's first cell.
    int guide;
    int missed;  // The rest is for passes: whether a stand-in has been asked for since close_pages,
    int coarse;  // and whether pages come from the layer's coarse table.
};

STRUCT(LayerFrame) {
    vec4 to_voxel_x;  // The rows of the matrix from scene space to voxel space.
    vec4 to_voxel_y;
    vec4 to_voxel_z;
    vec4 size;  // In voxels, and then the most segments that a ray can have.

    vec4 metric_squares;   // A gradient g has the squared length (gx gx, gy gy, gz gz) . this
    vec4 metric_products;  // + (gx gy, gx gz, gy gz) . this.

    float ambient;
    float diffuse;
    float specular;
    float shininess;

    float entry_scale;  // From a value to its texel coordinate in the transfer texture.
    float entry_bias;
    float table_scale;  // From a value to its index in the tables; for labels, to the label's rank.
    float table_bias;

    float visible_low;  // Values outside this open interval are clear.
    float visible_high;
    float depth_scale;  // From the tables' extinction to halvings of the light per scene unit.
    float brightness;

    float spacing;       // The smallest, in scene units.
    float asked_step;    // Likewise.
    float shading_risk;  // How much shading may vary from step to step, as a share of the glow.
    float risk_scale;    // From a change in the tables to the error of a one-voxel step, in tolerances.

    float gradient_scale;  // Brings differences of values near 1.
    float flat_gradient;   // A squared length that is only rounding.
    float rise_scale;      // From a value to how far it has risen through the transfer function, 0 to 1.
    float rise_bias;

    float iso;
    float unseen_rise;  // Changes the pixel by less than one level.
    int table_entries;
    int shading;

    int cells_x;  // In bricks, those of one brick.
    int cells_y;
    int cells_z;
    int kind;

    float cached_below;     // The most that a step may weigh in its pixel and still be shaded from the gradient cache.
    float magnitude_scale;  // From a gradient's length to its place among the gradient points.
    int gradient_points;    // How many of them end the tables. With none, the gradient leaves the extinction alone.
    int first_page;         // The word of STORE_PAGES where its page table starts. 0 unless it is in bricks.

    vec4 slice_colour;   // Of the window's top in a slice, and then the layer's opacity there.
    float window_scale;  // From a value to its place in the window, 0 to 1.
    float window_bias;
    int slice_flags;   // Of SLICE_*.
    float slice_rise;  // 1, or -1 if the largest value in the data is the smallest here.

    vec4 shell_look;  // Colour and opacity.

    int shell;
    int cubic;
    float segment_voxels;
    int page_shifts;  // Five bits an axis: from a voxel to its entry there. Then those of a coarse table, if any.

    int majorant_row;  // In words of STORE_GRIDS: from one row of cells to the next, from one slice, and to the first.
    int majorant_slice;  // In bricks they speak of a table of maxima: see path/majorants.h.
    int first_majorant;
    float top_majorant;  // In halvings of the light per scene unit.

    float anisotropy;
    float roughness;
    float gloss;
    float emission;
};

/// The cached light of dvr mode: see light_volume.h.
STRUCT(LightFrame) {
    vec4 scale;  // From layer 0's voxel space to cells, and then a cell's length in scene units.
    vec4 bias;   // Then how far occlusion reaches, in cells.
    vec4 cells;  // All 0 without a light volume.

    vec4 towards;         // The light's direction.
    vec4 voxel_towards;   // That direction as a heading in layer 0: see heading_of.
    vec4 heading_cosine;  // Its dot product with a heading in layer 0 is the cosine between the ray and the light.

    int shadows;
    int occlusion;
    int first_swept;  // Words of STORE_GRIDS.
    int first_gathered;
};

/// The settings of path mode. Lights, materials and the environment's image are in STORE_LIGHTS.
STRUCT(PathFrame) {
    vec4 environment;  // What its image is multiplied by, and then the chance that a shadow ray goes to it.
    vec4 ambient;      // The mean radiance of the environment and the lights.
    vec4 ground;       // Its height, whether it shows, and the inverse of the light that falls on it.
    vec4 turn;         // The cosine and sine of the environment's.

    float aperture;        // The lens's radius over the distance in focus.
    float focus;           // From view_position.
    float exposure;        // A factor.
    float least_majorant;  // As a share of the greatest: 1 turns local majorants off.

    int first_sample;  // A launch adds these to the film.
    int samples;
    int seed;
    int bounces;

    int light_count;
    int environment_width;  // 0 without an image.
    int environment_height;
    int surfaces;

    int first_texel;  // Vectors of STORE_LIGHTS.
    int first_choice;
    int first_material;
    int lamp_count;  // Emissive spheres that shadow rays aim at.

    int tonemap;
    int shown_plane;
    int shows_environment;  // Whether camera rays that escape see it. Then the film's light holds it.
    int first_count;        // In bricks, a word of STORE_FILM: see path/counts.h.
};

#define PASS_VALUES 8

STRUCT(Frame) {
    // The columns of the inverse view matrix. A distant camera is moved up to the scene, to keep precision.
    vec4 view_right;
    vec4 view_up;
    vec4 view_backward;
    vec4 view_position;

    float origin_spread;  // How a ray's origin and direction change from one pixel to the next.
    float direction_spread;
    float centre_x;  // The pixel coordinates that look straight ahead, for this sample.
    float centre_y;

    vec4 background;  // All 0 when it is transparent.

    int width;
    int height;
    int first_row;  // This launch draws [first_row, end_row).
    int end_row;

    int first_column;  // A bricked one, only [first_column, end_column) of them.
    int end_column;
    int first_record;  // A vector of STORE_PAGES.
    int first_mark;    // A word there for each record, which rays set to 1.

    int tile_left;  // Where these pixels lie in the whole picture.
    int tile_top;
    int whole_width;
    int whole_height;

    int mode;
    int layer_count;
    int clip_count;
    int sphere_count;

    int spheres_in_constant;
    int skip_empty_space;
    int heat_map;
    int keep_samples;  // Whether the running mean of each pixel is stored.

    float sample_weight;  // This sample's share of that mean: 1 for the first.
    float least_through;  // A ray ends when less of it than this gets through.
    float risk_floor;     // FAR_AWAY turns long steps off.
    float step_phase;     // Where in its step a value is read: 0.5 for the first sample.

    int cut_faces;        // Whether cut faces show the data as a slice.
    int slab_mode;        // MODE_MIP, MODE_MINIP or MODE_AVERAGE.
    float slab_reach;     // Half a slice's thickness.
    float outline_width;  // Of labels, in pixels.

    LightFrame light;
    PathFrame path;
    vec4 pass_values[PASS_VALUES];  // What a pass is told: each says what they mean to it.

    int spheres_in_tiles;  // Each tile culls them, and keeps the rest in shared memory.
    int spheres_in_film;   // Passes have left each pixel's nearest in STORE_FILM: see sphere_film.h.
    int film_top;          // The row of the picture that is row 0 of those passes.
    int film_margin;       // How many pixels they add on each side, for the filter.

    int tree_leaves;  // 0 without a tree. See sphere_tree.h.
    int leaf_spheres;
    int fuller_leaves;
    int fitted_level;  // The first node of the level that a pass fits.

    vec4 sphere_light;  // Towards the light, and the tangent of half the angle that it fills.

    int sphere_shadows;
    float sphere_reach;  // Of ambient occlusion. 0 without.
    int sphere_sample;   // The number of this sample.
    int film_marks;      // Where in STORE_FILM the hits wait for their light. 0 if they get none.

    vec4 clip[MOST_CLIP_PLANES];  // A point p is kept where dot(xyz, p) <= w.
    LayerFrame layers[MOST_LAYERS];
};
