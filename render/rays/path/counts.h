// In bricks each pixel counts its own samples. One that comes to a brick that is not there yet is not counted, and is
// traced again by a later launch, with the same random numbers. So no launch is in vain, and none spoils the film.
//
// A pixel's word holds twice its count, plus 1 if the next sample's guides are on the film already.
// pass_values[0] holds one of STAND_INS_*, and how far a path goes from its first collision before it reads coarse
// bricks.

FN int stand_ins(RESOURCES) { return to_int(FRAME.pass_values[0].x); }
FN float first_fine_reach(RESOURCES) { return FRAME.pass_values[0].y; }

FN int count_word(RESOURCES, int x, int y) { return FRAME.path.first_count + y * FRAME.width + x; }

FN bool has_missed(RESOURCES) {
    int missed = 0;
    for (int layer = 0; layer < open_pages(resources); ++layer) missed |= PAGE.missed;
    return missed != 0 && stand_ins(resources) != STAND_INS_COUNT;
}

FN bool stops_at_stand_ins(RESOURCES, int sample_number) {
    return stand_ins(resources) == STAND_INS_STOP || (stand_ins(resources) == STAND_INS_SHOW && sample_number > 0);
}

FN bool is_given_up(RESOURCES, int sample_number) {
    return has_missed(resources) && stops_at_stand_ins(resources, sample_number);
}

/// The pixel's next in this launch, after so many; or -1. One that lags takes up to twice its share.
FN int next_sample(RESOURCES, int x, int y, int traced) {
    const int number =
        BRICKED ? word_in(resources, STORE_FILM, count_word(resources, x, y)) >> 1 : FRAME.path.first_sample + traced;
    const bool stops = BRICKED && traced > 0 && (traced == 2 * FRAME.path.samples || has_missed(resources));
    return stops || number >= FRAME.path.first_sample + FRAME.path.samples ? -1 : number;
}

/// Whether the sample's guides are to go on the film now.
FN bool claim_guides(RESOURCES, int x, int y, int sample_number) {
    if (has_missed(resources)) return !stops_at_stand_ins(resources, sample_number);
    const int word = count_word(resources, x, y);
    const bool claimed = (word_in(resources, STORE_FILM, word) & 1) != 0;
    set_word(resources, STORE_FILM, word, 2 * sample_number + 1);
    return !claimed;
}

FN void count_sample(RESOURCES, int x, int y, int sample_number) {
    if (!has_missed(resources)) set_word(resources, STORE_FILM, count_word(resources, x, y), 2 * sample_number + 2);
}
