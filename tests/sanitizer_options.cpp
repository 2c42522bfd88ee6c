// Linked into the programs of a sanitizer build.
// NOLINTBEGIN(bugprone-reserved-identifier)

/// GCC 12's leak search crashes on the thread-local storage of modules that were loaded at run time. And the LLVM in
/// software drivers replaces a thread's signal stack, which the sanitizer would then try to unmap.
extern "C" const char* __asan_default_options() { return "intercept_tls_get_addr=0:use_sigaltstack=0"; }

/// LoadEXRFromMemory of tinyexr 1.0 does not free its own copy of the header if the pixels are damaged.
extern "C" const char* __lsan_default_suppressions() { return "leak:libtinyexr\n"; }

// NOLINTEND(bugprone-reserved-identifier)

/// Drivers stay loaded, since what only their globals point to would else count as leaked.
extern "C" int dlclose(void* /*library*/) { return 0; }
