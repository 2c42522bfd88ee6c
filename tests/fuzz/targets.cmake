# With the parsers that lie outside io/, so that fuzzing needs neither the renderer nor the viewer built.
set(fuzz_target_sources tests/fuzz/bundle.cpp tests/fuzz/targets.cpp app/flag_values.cpp render/kernel_file.cpp
                        app/viewer/keeping/folder_lock.cpp app/viewer/keeping/settings.cpp)
list(TRANSFORM fuzz_target_sources PREPEND ${PROJECT_SOURCE_DIR}/)
