// One pixel, from the camera to its colour.

FN int program_mode(RESOURCES) {
    if (PROGRAM == PROGRAM_GENERAL) return FRAME.mode;
    if (PROGRAM == PROGRAM_EXTREME) return MODE_MIP;
    if (PROGRAM == PROGRAM_AVERAGE) return MODE_AVERAGE;
    return PROGRAM == PROGRAM_ISO ? MODE_ISO : MODE_DVR;
}

FN vec3 ray_colour(RESOURCES, Ray ray) {
    Hit hit = trace_spheres(resources, ray);
    if (PROGRAM == PROGRAM_SPHERES) return hit.colour;

    const Span span = unclipped_span(resources, ray, hit.depth);
    const int mode = program_mode(resources);
    if (mode == MODE_DVR) {
        if (PROGRAM == PROGRAM_GENERAL) return in_front_of(resources, march_layers(resources, ray, span), hit.colour);
        return in_front_of(resources, march_layer(resources, layer_track(resources, 0, ray, span)), hit.colour);
    }

    Gathered projected = nothing_gathered();
    const int layer_count = PROGRAM == PROGRAM_GENERAL ? FRAME.layer_count : 1;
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
    return projected.light + hit.colour * projected.through;
}

/// Black, blue, red, yellow and white at 0, 8, 64, 512 and 4096 fetches.
FN vec3 heat_colour(int fetches) {
    const float heat = log2(max(to_float(fetches), 1.0f)) / 3.0f;
    const float blue = max(1.0f - abs(heat - 1.0f), heat - 3.0f);
    return vec3(heat - 1.0f, heat - 2.0f, blue);
}

/// This sample of the pixel, with each component in [0, 1].
FN vec3 pixel_colour(RESOURCES, int x, int y) {
    vec3 colour = ray_colour(resources, camera_ray(resources, x, y));
    if (COUNTING && FRAME.heat_map != 0) colour = heat_colour(fetches_made(resources));
    return clamp(colour, 0.0f, 1.0f);
}
