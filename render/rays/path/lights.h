// Lights, lamps and the environment: see layout.h. A light is a sphere outside the scene that casts no shadow; a lamp
// is one of the scene's own spheres. Both shadow rays and scattered rays find them, and are weighed by the power
// heuristic.

/// A direction for a shadow ray.
STRUCT(Aim) {
    vec3 direction;
    vec3 radiance;
    float density;  // 0 if there is nothing to aim at.
    float reach;
};

FN float share_against(float own, float other) {
    const float ratio = min(other / own, 1e15f);
    return 1.0f / (1.0f + ratio * ratio);
}

FN vec4 light_shape(RESOURCES, int light) { return vector_in(resources, STORE_LIGHTS, FIRST_LIGHT + 2 * light); }
FN vec4 light_glow(RESOURCES, int light) { return vector_in(resources, STORE_LIGHTS, FIRST_LIGHT + 2 * light + 1); }

/// 1 - the cosine of half the angle that a sphere fills.
FN float cone_drop(vec3 to_centre, float squared_radius) {
    const float squared_sine = clamp(squared_radius / max(dot(to_centre, to_centre), 1e-30f), 1e-14f, 1.0f);
    return squared_sine / (1.0f + sqrt(1.0f - squared_sine));
}

FN float cone_density(float drop) { return 0.5f / (HALF_TURN * drop); }

/// The direction's place in the image, from 0 to 1 across and down.
FN vec2 environment_place(RESOURCES, vec3 direction) {
    const vec4 turn = FRAME.path.turn;
    const float x = direction.x * turn.x + direction.y * turn.y;
    const float y = direction.y * turn.x - direction.x * turn.y;
    const float longitude = acos(clamp(x * inversesqrt(max(x * x + y * y, 1e-30f)), -1.0f, 1.0f));
    return vec2(0.5f - (y < 0.0f ? -longitude : longitude) * (0.5f / HALF_TURN),
                acos(clamp(direction.z, -1.0f, 1.0f)) * (1.0f / HALF_TURN));
}

FN vec3 environment_texel(RESOURCES, int x, int y) {
    const int width = FRAME.path.environment_width;
    const int column = x < 0 ? width - 1 : (x < width ? x : 0);
    const int word = 4 * FRAME.path.first_texel + 2 * (clamp(y, 0, FRAME.path.environment_height - 1) * width + column);
    const vec2 red_green = unpack_halves(word_in(resources, STORE_LIGHTS, word));
    return vec3(red_green.x, red_green.y, unpack_halves(word_in(resources, STORE_LIGHTS, word + 1)).x);
}

FN vec3 environment_at(RESOURCES, vec2 place) {
    const vec2 texel =
        place * vec2(to_float(FRAME.path.environment_width), to_float(FRAME.path.environment_height)) - 0.5f;
    const vec2 low = floor(texel);
    const vec2 f = texel - low;
    const int x = to_int(low.x);
    const int y = to_int(low.y);
    const vec3 above = environment_texel(resources, x, y) * (1.0f - f.x) + environment_texel(resources, x + 1, y) * f.x;
    const vec3 below =
        environment_texel(resources, x, y + 1) * (1.0f - f.x) + environment_texel(resources, x + 1, y + 1) * f.x;
    return (above * (1.0f - f.y) + below * f.y) * xyz(FRAME.path.environment);
}

FN float choice_sum(RESOURCES, int index) {
    return bits_float(word_in(resources, STORE_LIGHTS, 4 * FRAME.path.first_choice + index));
}

FN int first_sum_of_row(int row) { return CHOICE_ROWS + 1 + row * (CHOICE_COLUMNS + 1); }

FN float choice_width(RESOURCES, int index) { return choice_sum(resources, index + 1) - choice_sum(resources, index); }

/// Where `number` falls among `count` + 1 running sums, from 0 to 1; and then the density there. `count` is a power
/// of 2.
FN vec2 choose_among(RESOURCES, int first, int count, float number) {
    int index = 0;
    for (int leap = count >> 1; leap > 0; leap >>= 1) {
        if (choice_sum(resources, first + index + leap) <= number) index += leap;
    }
    const float width = choice_width(resources, first + index);
    const float within = min(reused(number, choice_sum(resources, first + index), width), 0.999f);
    return vec2((to_float(index) + within) / to_float(count), width * to_float(count));
}

/// From a density over the image to that of shadow rays over directions.
FN float environment_density(RESOURCES, float over_image, float place_down) {
    return FRAME.path.environment.w * over_image /
           (2.0f * HALF_TURN * HALF_TURN * max(sin(HALF_TURN * place_down), 1e-6f));
}

FN Aim aim_at_environment(RESOURCES, vec2 pair) {
    const vec2 down = choose_among(resources, 0, CHOICE_ROWS, pair.y);
    const vec2 across =
        choose_among(resources, first_sum_of_row(to_int(down.x * to_float(CHOICE_ROWS))), CHOICE_COLUMNS, pair.x);
    const float longitude = HALF_TURN - 2.0f * HALF_TURN * across.x;
    const vec2 level = vec2(cos(longitude), sin(longitude)) * sin(HALF_TURN * down.x);
    const vec4 turn = FRAME.path.turn;
    Aim aim;
    aim.direction = unit_vector(
        vec3(level.x * turn.x - level.y * turn.y, level.y * turn.x + level.x * turn.y, cos(HALF_TURN * down.x)));
    aim.radiance = environment_at(resources, vec2(across.x, down.x));
    aim.density = environment_density(resources, down.y * across.y, down.x);
    aim.reach = FAR_AWAY;
    return aim;
}

FN bool has_something_to_aim_at(RESOURCES) {
    return FRAME.path.light_count + FRAME.path.lamp_count > 0 || FRAME.path.environment.w > 0.0f;
}

FN Aim aim_at_light(RESOURCES, vec3 origin, vec2 pair) {
    const int count = FRAME.path.light_count + FRAME.path.lamp_count;
    float from = FRAME.path.environment.w;
    if (pair.x < from) return aim_at_environment(resources, vec2(reused(pair.x, 0.0f, from), pair.y));

    int light = 0;
    vec4 glow = light_glow(resources, 0);
    while (light + 1 < count && pair.x >= from + glow.w) {
        from += glow.w;
        ++light;
        glow = light_glow(resources, light);
    }
    const vec4 shape = light_shape(resources, light);
    const vec3 to_centre = xyz(shape) - origin;
    const float drop = cone_drop(to_centre, shape.w);
    Aim aim;
    aim.direction = around(unit_vector(to_centre), drop * reused(pair.x, from, glow.w), pair.y);
    aim.radiance = xyz(glow);
    aim.density = glow.w * cone_density(drop);
    aim.reach = FAR_AWAY;
    if (is_any_layer() && light >= FRAME.path.light_count) {
        const float along = dot(to_centre, aim.direction);
        const vec3 aside = to_centre - aim.direction * along;
        aim.reach = (along - sqrt(max(shape.w - dot(aside, aside), 0.0f))) * 0.999f - 1e-5f;
        if (dot(to_centre, to_centre) <= shape.w) aim.density = 0.0f;
    }
    return aim;
}

/// What a ray that leaves the scene sees, less the share of shadow rays. `density` is the one that it was drawn with,
/// or 0 if no shadow ray could have gone its way.
FN vec3 light_from_afar(RESOURCES, Ray ray, float density, bool sees_lights) {
    vec3 light = xyz(FRAME.path.environment);
    if (FRAME.path.environment_width > 0) {
        const vec2 place = environment_place(resources, ray.direction);
        light = environment_at(resources, place);
        if (density > 0.0f && FRAME.path.environment.w > 0.0f) {
            const int row = clamp(to_int(place.y * to_float(CHOICE_ROWS)), 0, CHOICE_ROWS - 1);
            const int column = clamp(to_int(place.x * to_float(CHOICE_COLUMNS)), 0, CHOICE_COLUMNS - 1);
            const float over_image = choice_width(resources, row) *
                                     choice_width(resources, first_sum_of_row(row) + column) *
                                     to_float(CHOICE_ROWS * CHOICE_COLUMNS);
            light *= share_against(density, environment_density(resources, over_image, place.y));
        }
    }
    for (int i = 0; sees_lights && i < FRAME.path.light_count; ++i) {
        const vec4 shape = light_shape(resources, i);
        const vec3 to_centre = xyz(shape) - ray.origin;
        const float along = dot(to_centre, ray.direction);
        const vec3 aside = to_centre - ray.direction * along;
        if (along > 0.0f && dot(aside, aside) < shape.w) {
            const vec4 glow = light_glow(resources, i);
            const float aimed = glow.w * cone_density(cone_drop(to_centre, shape.w));
            light += xyz(glow) * (density > 0.0f ? share_against(density, aimed) : 1.0f);
        }
    }
    return light;
}

/// The share of an emissive sphere's light that a scattered ray counts. Either all of them are lamps, or none is.
FN float lamp_share(RESOURCES, vec3 to_centre, float squared_radius, float density) {
    if (FRAME.path.lamp_count == 0 || !(density > 0.0f) || dot(to_centre, to_centre) <= squared_radius) return 1.0f;
    const float chance = light_glow(resources, FRAME.path.light_count).w;
    return share_against(density, chance * cone_density(cone_drop(to_centre, squared_radius)));
}
