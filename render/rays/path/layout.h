// How the path tracer lays out its stores. The host includes this too.

// STORE_GRIDS holds a word for each cell of each layer, and what they are built from. From the top, a word has:
//   14 bits   the start of a float: a bound on the extinction within `reach` cells, as a share of top_majorant
//   13 bits   while it is built, that bound for the reach tried last, without its sign
//   5 bits    the reach, along any axis. It is long where that costs few more proposals, as in empty or thin parts.
// Cell c spans the voxel centres from 4 (c - 1) to 4 c, so trilinear values in it come from those voxels alone.
#define MAJORANT_VOXELS 4
#define MAJORANT_SHIFT 18
#define REACH_BITS 5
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
