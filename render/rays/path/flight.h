// Free flight through one layer by delta tracking. Collisions are proposed at the rate of each cell's majorant, and one
// is real with the chance extinction / majorant.

/// A ray in voxel space: start + t * pace, for t up to `leave`, in scene units.
STRUCT(Flight) {
    vec3 start;
    vec3 pace;
    vec3 slowness;  // From one face of a cell to the next, along each axis.
    float enter;    // Where t = 0 is on the ray.
    float t;
    float leave;
    float depth;  // What is left of the optical depth to the next proposal, in halvings. Negative after a collision.
    float value;  // Where the last one was.
    uint state;
    float fine_reach;  // In bricks: from here on the ray reads coarse ones,
    bool wary;         // and whether it ends at a stand-in.
};

FN bool is_any_layer() { return PROGRAM != PROGRAM_PATH; }

/// `number` in [0, 1) places the first proposal.
FN Flight begin_flight(RESOURCES, int layer, Ray ray, Span span, float number, uint state) {
    const vec3 origin = voxel_position(resources, layer, ray.origin);
    Flight flight;
    flight.pace = voxel_direction(resources, layer, ray.direction);
    span = keep_within(span, origin.x, flight.pace.x, LAYER.size.x);
    span = keep_within(span, origin.y, flight.pace.y, LAYER.size.y);
    span = keep_within(span, origin.z, flight.pace.z, LAYER.size.z);
    flight.start = origin + flight.pace * span.enter;
    flight.slowness = vec3(slowness_of(flight.pace.x), slowness_of(flight.pace.y), slowness_of(flight.pace.z)) *
                      to_float(MAJORANT_VOXELS);
    flight.enter = span.enter;
    flight.t = 0.0f;
    // No ray is longer than the volume, whatever rounding says.
    const float longest = largest_of(xyz(LAYER.size)) / largest_of(abs(flight.pace));
    flight.leave = LAYER.top_majorant > 0.0f && span.leave > span.enter ? min(span.leave - span.enter, longest) : 0.0f;
    flight.depth = max(-log2(1.0f - number), 0.0f);
    flight.value = 0.0f;
    flight.state = state;
    flight.fine_reach = FAR_AWAY;
    flight.wary = false;
    return flight;
}

FN bool is_flying(Flight flight) { return flight.t < flight.leave; }

/// Three numbers from -0.5 to 0.5.
FN vec3 jitter_of(uint bits) { return vec3(share_of(bits), share_of(bits << 10u), share_of(bits << 21u)) - 0.5f; }

/// The value at a proposed collision. In a label map it is that of one voxel, drawn by its weight in the filter.
FN float proposed_value(RESOURCES, int layer, vec3 position, uint state) {
    if (!is_any_layer() || LAYER.kind != KIND_LABELS) return filtered_value(resources, layer, position);
    // A voxel's box, blurred by one more box, is the linear filter; blurred by three, the cubic.
    vec3 jitter = jitter_of(hashed(state));
    if (LAYER.cubic != 0) jitter += jitter_of(hashed(state + 1u)) + jitter_of(hashed(state + 2u));
    return nearest_value(resources, layer, position + jitter);
}

/// Colour and extinction, as the tables have them.
FN vec4 look_of(RESOURCES, int layer, float value) {
    if (is_any_layer() && LAYER.kind == KIND_LABELS) return label_look(resources, layer, value);
    return is_visible(resources, layer, value) ? classify(resources, layer, value) : vec4(0.0f, 0.0f, 0.0f, 0.0f);
}

/// Decides on the proposal at the flight's place.
FN Flight try_collision(RESOURCES, int layer, Flight flight, float majorant) {
    const vec3 position = flight.start + flight.pace * flight.t;
    flight.state = next_state(flight.state);
    if (FRAME.path.least_majorant >= 1.0f) turn_to(resources, layer, position);
    flight.value = proposed_value(resources, layer, position, flight.state);
    const float number = share_of(flight.state);
    float chance = look_of(resources, layer, flight.value).w * LAYER.depth_scale / majorant;
    if (is_any_layer() && LAYER.gradient_points > 0 && chance > 0.0f) {
        chance *= gradient_factor(resources, layer, gradient_at(resources, layer, position));
    }
    if (number < chance) {
        flight.leave = flight.t;
        flight.depth = -1.0f;
    } else {
        flight.depth = max(log2((1.0f - chance) / (1.0f - number)), 0.0f);
    }
    return flight;
}

/// In bricks a majorant holds for one segment, as a byte of the guide does. Gives the majorant and the stride.
FN vec2 bound_in_bricks(RESOURCES, int layer, Flight flight) {
    const float segment = LAYER.segment_voxels / largest_of(abs(flight.pace));
    const float left = flight.leave - flight.t;
    const vec3 middle = flight.start + flight.pace * (flight.t + 0.5f * min(segment, left));
    const int code = guide_along(resources, layer, middle, flight.pace * segment);
    if (code >= GUIDE_EMPTY) {
        // The coarse bricks may show something where the fine ones are clear.
        const float fine_left = flight.fine_reach - flight.enter - flight.t;
        const float most = fine_left > 0.0f ? floor(fine_left / segment) + 1.0f : FAR_AWAY;
        return vec2(0.0f, min(min(to_float(code - GUIDE_EMPTY), most) * segment, left));
    }
    const vec2 range = range_on_page(resources, layer, middle);
    const float most =
        greatest_extinction(resources, layer, LAYER.first_majorant, to_float(LAYER.majorant_row), range.x, range.y);
    return vec2(most > 0.0f ? share_of_top(resources, layer, most) * LAYER.top_majorant : 0.0f, min(segment, left));
}

/// Goes on to the next proposal, or out of the box that the cell's majorant holds for.
FN Flight fly_on(RESOURCES, int layer, Flight flight) {
    float majorant = LAYER.top_majorant;
    float stride = flight.leave - flight.t;
    if (is_paged(resources, layer)) {
        choose_table(resources, layer, flight.enter + flight.t >= flight.fine_reach);
        if (FRAME.path.least_majorant < 1.0f) {
            const vec2 bound = bound_in_bricks(resources, layer, flight);
            majorant = bound.x;
            stride = bound.y;
        }
        if (flight.wary && PAGE.missed != 0) {
            flight.leave = 0.0f;
            return flight;
        }
    } else if (FRAME.path.least_majorant < 1.0f) {
        const vec3 position = clamp(flight.start + flight.pace * flight.t, grey_of(0.0f), xyz(LAYER.size));
        const vec3 place = position * (1.0f / MAJORANT_VOXELS) + (1.0f - 0.5f / MAJORANT_VOXELS);
        const vec3 cell = floor(place);
        const int word = word_in(resources, STORE_GRIDS,
                                 LAYER.first_majorant + to_int(cell.z) * LAYER.majorant_slice +
                                     to_int(cell.y) * LAYER.majorant_row + to_int(cell.x));
        // A hair more than half the side, so that the next place lies outside in spite of rounding.
        const float reach = to_float(reach_in(word)) + 0.5005f;
        const vec3 exits = abs(flight.slowness) * reach - (place - cell - 0.5f) * flight.slowness;
        stride = min(min(exits.x, exits.y), min(exits.z, stride));
        majorant *= share_in(word);
    }
    // It moves on even where a step is too short to change a float.
    const float from = flight.t * 1.0000002f;
    if (flight.depth < majorant * stride) {
        flight.t = from + flight.depth / majorant;
        return try_collision(resources, layer, flight, majorant);
    }
    flight.t = from + stride;
    flight.depth -= majorant * stride;
    return flight;
}
