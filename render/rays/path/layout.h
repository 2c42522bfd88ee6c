// How the path tracer lays out its stores. The host includes this too.

// STORE_GRIDS holds a byte for each cell of each layer, and what they are built from:
//   MAJORANT_EMPTY + n   nothing shows here, nor within n cells along any axis
//   otherwise            how far the cell's bound on the extinction lies below top_majorant, in eighths of an octave
// Cell c spans the voxel centres from 4 (c - 1) to 4 c, so trilinear values in it come from those voxels alone.
#define MAJORANT_VOXELS 4
#define MAJORANT_EMPTY 128
#define MAJORANT_REACH 15
#define MAJORANTS_PER_OCTAVE 8.0f
// Passes are told where things are as floats, so in pages of this many words.
#define GRID_PAGE 1024

// STORE_LIGHTS, in vectors:
//   0                a back end's own, to share out the pixels of a launch
//   FIRST_LIGHT      for each light and then each lamp: (centre, squared radius), (radiance, chance to be chosen)
//   first_choice     as words, running sums from 0 to 1: over a grid's rows, then over the cells of each row
//   first_texel      the environment's image, each texel as four half floats
//   first_material   for each group of spheres: (FINISH_*, roughness, index of refraction, emission)
#define FIRST_LIGHT 1
#define CHOICE_COLUMNS 512
#define CHOICE_ROWS 256

#define FINISH_DIFFUSE 0
#define FINISH_METAL 1
#define FINISH_GLASS 2
#define FINISH_EMISSIVE 3

// With fewer bounces than this, the light that would need more is left out. Otherwise it is estimated.
#define LEAST_BOUNCES_WITH_REST 2
