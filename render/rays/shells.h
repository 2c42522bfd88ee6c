// Layers drawn as translucent surfaces in dvr mode, in order of depth with everything else.

// A shell is a thin film, which a ray that grazes it stays in for longer: at most this many times.
#define SHELL_LONGEST_PATH 6.0f

/// The opacity of a crossing, where k is |normal . ray|.
FN float shell_opacity(RESOURCES, int layer, float k) {
    const float paths = 1.0f / max(k, 1.0f / SHELL_LONGEST_PATH);
    return 1.0f - exp2(log2(max(1.0f - LAYER.shell_look.w, 1e-20f)) * paths);
}

/// A label map keeps its labels' colours.
FN vec3 shell_colour(RESOURCES, int layer, Surface surface) {
    return LAYER.kind == KIND_LABELS ? surface.colour : xyz(LAYER.shell_look);
}

FN Gathered add_crossing(RESOURCES, Gathered front, int layer, Track track, float place) {
    const Surface surface = surface_at(resources, layer, along_track(track, place));
    const float k = facing(resources, layer, surface.gradient, heading_of(resources, layer, track));
    const vec3 colour = shell_colour(resources, layer, surface);
    // The rim catches the light, which outlines the shape against whatever lies behind it.
    const float rim = (1.0f - k) * (1.0f - k) * (1.0f - k);
    const vec3 lit = shaded(resources, layer, colour, k) * (1.0f - rim) + (colour * 0.75f + 0.25f) * rim;
    const float weight = front.through * shell_opacity(resources, layer, k);
    front.light += lit * (weight * LAYER.brightness);
    front.through -= weight;
    return front;
}

/// The volumes and the shells among the layers.
FN Gathered march_with_shells(RESOURCES, Ray ray, Span unclipped) {
    Crossing crossings[MOST_LAYERS];
    float depths[MOST_LAYERS];
    int unsearched = 0;
    for (int layer = 0; layer < FRAME.layer_count; ++layer) {
        crossings[layer].place = -1.0f;
        crossings[layer].past = 0.0f;
        depths[layer] = FAR_AWAY;
        if (LAYER.shell != 0) unsearched |= 1 << layer;
    }
    const bool has_volumes = unsearched != (1 << FRAME.layer_count) - 1;

    Gathered gathered = nothing_gathered();
    Span stretch = unclipped;
    do {
        // Every loop visits the layers in step, since OpenGL lets only such an index choose a texture.
        int nearest = -1;
        float depth = FAR_AWAY;
        for (int layer = 0; layer < FRAME.layer_count; ++layer) {
            if (((unsearched >> layer) & 1) != 0) {
                const Track track = layer_track(resources, layer, ray, unclipped);
                const Crossing next = next_crossing(resources, layer, track, crossings[layer].past);
                crossings[layer] = next;
                depths[layer] = next.place < 0.0f ? FAR_AWAY : track.enter + next.place * track.segment_length;
            }
            if (depths[layer] < depth) {
                depth = depths[layer];
                nearest = layer;
            }
        }
        stretch.leave = min(depth, unclipped.leave);
        if (has_volumes) gathered = march_layers(resources, gathered, ray, stretch);
        stretch.enter = stretch.leave;
        for (int layer = 0; layer < FRAME.layer_count; ++layer) {
            if (layer != nearest) continue;
            gathered = add_crossing(resources, gathered, layer, layer_track(resources, layer, ray, unclipped),
                                    crossings[layer].place);
        }
        unsearched = nearest < 0 ? 0 : 1 << nearest;
    } while (unsearched != 0 && gathered.through > FRAME.least_through);
    return gathered;
}
