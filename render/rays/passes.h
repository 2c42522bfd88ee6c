// Programs that fill stores, and draw nothing.

/// Runs once for each x below the frame's width and each y among its rows.
FN void run_pass(RESOURCES, int x, int y) {
    if (PROGRAM == PROGRAM_CLEAR_FILM)
        set_vector(resources, STORE_FILM, y * FRAME.width + x, vec4(0.0f, 0.0f, 0.0f, 0.0f));
}
