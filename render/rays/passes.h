// Programs that fill stores, and draw nothing.

/// Runs once for each x below the frame's width and each y among its rows.
FN void run_pass(RESOURCES, int x, int y) {
    if (PROGRAM == PROGRAM_PATH) set_film(resources, FILM_LIGHT, x, y, vec4(0.0f, 0.0f, 0.0f, 0.0f));
}
