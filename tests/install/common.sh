# What the scripts here share. Each takes the checkout and the build folder, and works in a folder of its own.
set -euo pipefail
source_folder=$(readlink -f "$1")
build_folder=$(readlink -f "$2")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_CACHE_HOME=$scratch/cache
unset LD_LIBRARY_PATH DISPLAY WAYLAND_DISPLAY
cp -r "$source_folder/tests/compatibility/samples" .

fail() {
    echo "$*" >&2
    exit 1
}

# hiding FOLDER... -- COMMAND...: runs the command with those folders empty, where the kernel lets users do that.
hiding() {
    local enter=(unshare --map-root-user --mount) hide='[ ! -d "$1" ] || mount -t tmpfs none "$1" || exit'
    if ! "${enter[@]}" mount -t tmpfs none "$scratch" 2> /dev/null; then
        echo "Without mount namespaces, nothing is hidden from: ${*: -1}" >&2
        enter=() hide=:
    fi
    "${enter[@]}" sh -c "while [ \"\$1\" != -- ]; do $hide; shift; done; shift; exec \"\$@\"" hiding "$@"
}

# main_job PROGRAM [FOLDER...]: it must draw what the built program does, with the build and those folders hidden.
# DICOM needs the module and its dictionary, the preset and the scale bar what is embedded.
main_job() {
    local flags=(samples/disc --series 4 --backend cpu --size 96x64 --preset viridis --set annotations.scale_bar=true)
    "$build_folder/raylume" render "${flags[@]}" -o built.png
    hiding "$build_folder" "$source_folder" "${@:2}" -- "$1" render "${flags[@]}" -o installed.png
    cmp built.png installed.png
    rm built.png installed.png
}
