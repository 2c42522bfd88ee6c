// Draws ripples.png from voxels that it computes, or from the file that its argument names.
#include <raylume/raylume.h>

#include <cmath>
#include <iostream>

int main(int argc, char** argv) try {
    constexpr int side = 64;
    std::vector<float> voxels;
    for (int z = 0; z < side; ++z)
        for (int y = 0; y < side; ++y)
            for (int x = 0; x < side; ++x) voxels.push_back(static_cast<float>(std::cos(std::hypot(x, y, z) / 3)));

    raylume::Scene scene;
    if (argc > 1) {
        scene.add_volume(raylume::Volume::load(argv[1]));
    } else {
        scene.add_volume(raylume::Volume::wrap(voxels.data(), raylume::VoxelType::float32, {side, side, side}));
        scene.set_transfer(0, {{{0.5, {0.2, 0.5, 1}, 0}, {1, {1, 0.8, 0.4}, 0.6}}}, /*shading=*/true);
        scene.set_camera({/*position=*/{-60, -130, 110}, /*target=*/{32, 32, 30}});
    }
    raylume::Renderer renderer;
    const raylume::Image image = renderer.render(scene, 320, 240);  // Its pixels are in image.rgba.
    raylume::save_png(image, "ripples.png");
} catch (const raylume::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
