// The numbers that the host and the shaders agree on. This file is compiled as GLSL too, so it has no include guard;
// C++ may define a macro twice in the same way.

// Uniform blocks.
#define FRAME_BLOCK 0
#define SPHERE_BLOCK 1

// Storage blocks.
#define TABLE_STORE 0
#define SHAPE_STORE 1
#define COLOUR_STORE 2
#define TALLY_STORE 3
#define RESULT_STORE 4  // The probes' two share their numbers with the ray code's stores.
#define POSITION_STORE 5
#define FIRST_RAY_STORE 4

// Texture units. The first two begin a run of one for each layer.
#define VOXEL_UNIT 0
#define GUIDE_UNIT 8
#define GRADIENT_UNIT 16
#define RANGE_UNIT 17
#define GUIDE_BYTE_UNIT 18
#define LEFT_UNIT 19
#define RIGHT_UNIT 20

// Image units.
#define PICTURE_IMAGE 0
#define MEAN_IMAGE 1
#define PASS_IMAGE 2
#define GUIDE_IMAGE 3

// Locations of uniforms.
#define LAST_PASS_UNIFORM 0
#define AXIS_UNIFORM 1
#define EXTENT_UNIFORM 2
#define ROWS_UNIFORM 3
#define AMOUNT_UNIFORM 4

// Work groups.
#define CAST_GROUP_WIDTH 16
#define CAST_GROUP_HEIGHT 8
#define CAST_GROUP_THREADS 128
#define PASS_GROUP_X 16
#define PASS_GROUP_Y 4
#define PASS_GROUP_Z 2
