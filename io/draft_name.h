#pragma once
#include "io/draft.h"
