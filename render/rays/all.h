// The ray code, in order. It follows frame.h and a back end's prelude: see README.md.
// clang-format off
#include "render/rays/geometry.h"
#include "render/rays/sphere_hit.h"
#include "render/rays/sphere_tree.h"
#include "render/rays/spheres.h"
#include "render/rays/steps.h"
#include "render/rays/shading.h"
#include "render/rays/transfer.h"
#include "render/rays/labels.h"
#include "render/rays/dvr.h"
#include "render/rays/dvr_layers.h"
#include "render/rays/projection.h"
#include "render/rays/iso.h"
#include "render/rays/film.h"
#include "render/rays/pixel.h"
#include "render/rays/guide.h"
#include "render/rays/passes.h"
// clang-format on
