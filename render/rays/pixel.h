// One pixel, from the camera to its colour.

FN int program_mode(RESOURCES) {
    if (PROGRAM >= PROGRAM_GENERAL) return FRAME.mode;
    if (PROGRAM == PROGRAM_EXTREME) return MODE_MIP;
    if (PROGRAM == PROGRAM_AVERAGE) return MODE_AVERAGE;
    return PROGRAM == PROGRAM_ISO ? MODE_ISO : MODE_DVR;
}

/// Colour and alpha of what was gathered, with the hit behind it.
FN vec4 over_hit(RESOURCES, Gathered gathered, Hit hit, bool ends_early) {
    // What a ray that ended early did not reach most likely looks like what it did.
    if (ends_early && gathered.through <= FRAME.least_through) {
        return vec4(gathered.light / (1.0f - gathered.through), 1.0f);
    }
    const float uncovered = hit.depth < FAR_AWAY ? 0.0f : 1.0f - FRAME.background.w;
    return vec4(gathered.light + hit.colour * gathered.through, 1.0f - uncovered * gathered.through);
}

FN vec4 ray_colour(RESOURCES, Ray ray, Hit hit) {
    if (PROGRAM == PROGRAM_SPHERES) return over_hit(resources, nothing_gathered(), hit, false);

    const Span span = unclipped_span(resources, ray, hit.depth);
    const int mode = program_mode(resources);
    if (mode == MODE_DVR) {
        if (PROGRAM >= PROGRAM_FULL) return over_hit(resources, march_with_shells(resources, ray, span), hit, true);
        if (PROGRAM == PROGRAM_GENERAL) {
            return over_hit(resources, march_layers(resources, nothing_gathered(), ray, span), hit, true);
        }
        return over_hit(resources, march_layer(resources, layer_track(resources, 0, ray, span)), hit, true);
    }

    Gathered projected = nothing_gathered();
    const int layer_count = PROGRAM >= PROGRAM_GENERAL ? FRAME.layer_count : 1;
    for (int layer = 0; layer < layer_count; ++layer) {
        const Track track = layer_track(resources, layer, ray, span);
        if (!(track.segments > 0.0f)) continue;
        if (mode == MODE_ISO) {
            hit = nearer_surface(resources, layer, track, hit);
        } else {
            const vec4 look = mode == MODE_AVERAGE ? project_average(resources, layer, track)
                                                   : project_extreme(resources, layer, track);
            projected.light += xyz(look) * (look.w * LAYER.brightness);
            projected.through *= 1.0f - look.w;
        }
    }
    return over_hit(resources, projected, hit, false);
}

/// Black, blue, red, yellow and white at 0, 8, 64, 512 and 4096 fetches.
FN vec4 heat_colour(int fetches) {
    const float heat = log2(max(to_float(fetches), 1.0f)) / 3.0f;
    const float blue = max(1.0f - abs(heat - 1.0f), heat - 3.0f);
    return vec4(heat - 1.0f, heat - 2.0f, blue, 1.0f);
}

FN vec4 shown_colour(RESOURCES, vec4 colour) {
    if (COUNTING && FRAME.heat_map != 0) colour = heat_colour(fetches_made(resources));
    return clamp(colour, 0.0f, 1.0f);
}

/// This sample of the pixel, with each component in [0, 1]. The colour is multiplied by alpha.
FN vec4 pixel_colour(RESOURCES, int x, int y) {
    close_pages(resources);
    const Ray ray = camera_ray(resources, x, y);
    if (PROGRAM == PROGRAM_SLICE) return clamp(slice_pixel(resources, ray), 0.0f, 1.0f);
    const bool has_faces = PROGRAM >= PROGRAM_FULL && FRAME.cut_faces != 0;
    const vec4 face = has_faces ? cut_face(resources, ray, x, y) : vec4(0.0f, 0.0f, 0.0f, 0.0f);
    if (face.w >= 1.0f) return clamp(face, 0.0f, 1.0f);

    vec4 colour = PROGRAM == PROGRAM_DEVELOP ? developed_pixel(resources, x, y)
                                             : ray_colour(resources, ray, spheres_at(resources, ray, x, y));
    if (has_faces) colour = laid_over(face, clamp(colour, 0.0f, 1.0f));
    if (PROGRAM == PROGRAM_DEVELOP) return clamp(colour, 0.0f, 1.0f);
    return shown_colour(resources, colour);
}

/// The mean of a pixel's samples as levels to round down, with the colour no longer multiplied by alpha.
FN vec4 pixel_levels(RESOURCES, vec4 mean) {
    if (FRAME.background.w > 0.0f) return vec4(xyz(mean) * 255.0f + 0.5f, 255.0f);
    // Light that is brighter than its cover would be lost.
    const float alpha = max(mean.w, largest_of(xyz(mean)));
    return vec4(xyz(mean) / max(alpha, 1e-6f), alpha) * 255.0f + 0.5f;
}
