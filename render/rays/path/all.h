// The path tracer, in order. It follows render/rays/all.h, in the programs from PROGRAM_PATH to
// PROGRAM_MAJORANT_SPREAD alone.
// clang-format off
#include "render/rays/path/layout.h"
#include "render/rays/path/numbers.h"
#include "render/rays/path/majorants.h"
#include "render/rays/path/flight.h"
#include "render/rays/path/scatter.h"
#include "render/rays/path/lights.h"
#include "render/rays/path/encounter.h"
#include "render/rays/path/counts.h"
#include "render/rays/path/path.h"
// clang-format on
