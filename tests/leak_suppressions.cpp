// Linked into the programs of a sanitizer build.

/// LoadEXRFromMemory of tinyexr 1.0 does not free its own copy of the header if the pixels are damaged.
extern "C" const char* __lsan_default_suppressions() {  // NOLINT(bugprone-reserved-identifier)
    return "leak:libtinyexr\n";
}
