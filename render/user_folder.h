#pragma once
#include "scene/user_folder.h"
