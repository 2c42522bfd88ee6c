#include "io/scene_parts/animation.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "io/bulk/header_text.h"
#include "io/scene_parts/geometry.h"
#include "scene/animation.h"
#include "scene/error.h"

namespace raylume {
namespace {

using nlohmann::json;

/// Each keyframe is a whole scene in memory, so a small file could otherwise ask for any amount.
constexpr std::size_t most_values_in_keyframes = 50'000'000;

/// One keyframe's value of some key, and where its patch of that key goes.
struct Variant {
    const Json* value;
    Json* patch;
};

const Json& member_of(const Json& whole, const std::string& key) {
    static const Json absent;
    if (whole.is_array()) return whole[std::stoul(key)];
    const auto found = whole.find(key);
    return found == whole.end() ? absent : *found;
}

bool can_be_patched(const Json& base, const Json& value) {
    if (base.is_object()) return value.is_object();
    return base.is_array() && value.is_array() && base.size() == value.size() && !base.empty() && base[0].is_object();
}

/// What differs in any keyframe is written for all, so that editing the scene's own value changes none of them.
void write_patches(const Json& base, const std::vector<Variant>& variants, bool in_full) {
    std::vector<Variant> patched;
    for (const Variant& variant : variants) {
        const bool patches = can_be_patched(base, *variant.value);
        *variant.patch = patches ? Json::object() : *variant.value;
        if (patches) patched.push_back(variant);
    }
    if (patched.empty()) return;
    std::vector<std::string> keys;
    std::set<std::string> listed;
    const auto list_keys = [&](const Json& value) {
        for (const auto& member : value.items()) {
            if (listed.insert(member.key()).second) keys.push_back(member.key());
        }
    };
    list_keys(base);
    for (const Variant& variant : patched) list_keys(*variant.value);
    for (const std::string& key : keys) {
        const auto differs = [&](const Variant& variant) {
            return member_of(*variant.value, key) != member_of(base, key);
        };
        if (!in_full && std::ranges::none_of(patched, differs)) continue;
        std::vector<Variant> members;
        members.reserve(patched.size());
        for (const auto& [value, patch] : patched) members.push_back({&member_of(*value, key), &(*patch)[key]});
        // Part of one camera makes no sense with the rest of another.
        write_patches(member_of(base, key), members, key == "camera");
    }
}

void apply_patch(json& value, const JsonField& patch) {
    if (!patch.value().is_object() || !value.is_structured()) {
        value = patch.value();
        return;
    }
    for (const auto& member : patch.value().items()) {
        const std::optional<JsonField> part = patch.find(member.key());
        if (value.is_array()) {
            const std::optional<std::int64_t> index = header_text::to_integer(member.key());
            if (!part || !index || *index < 0 || *index >= std::ssize(value)) {
                patch.expected(
                    fmt::format("a list, or changes to the scene's {} items by their numbers from 0", value.size()));
            }
            apply_patch(value[static_cast<std::size_t>(*index)], *part);
        } else if (part) {
            apply_patch(value[member.key()], *part);
        } else {
            value.erase(member.key());
        }
    }
}

std::size_t count_values(const json& value) {
    std::size_t count = 1;
    if (value.is_structured()) {
        for (const json& item : value) count += count_values(item);
    }
    return count;
}

Keyframe read_keyframe(const JsonField& field, const json& base, const JsonFile& file, SceneLoading loading) {
    const double seconds = field.at("time").number(0, longest_movie_seconds);
    if (const auto inner = field.find("animation")) inner->fail("is not allowed within a keyframe");
    auto root = std::make_unique<json>(base);
    apply_patch(*root, field);
    root->erase("time");
    // As in a scene, "fov" without "height" asks for perspective.
    if (const auto camera = field.find("camera"); camera && camera->find("fov") && !camera->find("height")) {
        (*root)["camera"].erase("height");
    }
    loading.mode.reset();
    try {
        const JsonFile patched(file.path(), std::move(root), loading.warnings);
        return {seconds, std::make_shared<Scene>(read_scene(patched, loading).scene)};
    } catch (const FileError& error) {
        const std::string name = file.path().string() + ": ";
        const std::string_view cause = error.what();
        field.fail(fmt::format("is wrong: {}", cause.substr(cause.starts_with(name) ? name.size() : 0)));
    }
}

}  // namespace

Animation read_animation(const JsonFile& file, const Scene& scene, const SceneLoading& loading) {
    Animation animation;
    const std::optional<JsonField> field = file.root().find("animation");
    if (!field) return animation;
    field->warn_of_keys_other_than({"fps", "keyframes"});
    if (const auto rate = field->find("fps")) {
        animation.frames_per_second = rate->number(least_frames_per_second, most_frames_per_second);
    }
    const std::vector<JsonField> items = list_at(*field, "keyframes", most_keyframes);
    if (items.empty()) return animation;

    json base = scene_json(scene, std::nullopt);
    base.erase("animation");
    if (count_values(base) * items.size() > most_values_in_keyframes) {
        field->at("keyframes")
            .fail(fmt::format("would hold more than the limit of {} values", most_values_in_keyframes));
    }
    for (const JsonField& item : items) {
        animation.keyframes.push_back(read_keyframe(item, base, file, loading));
        loading.progress.throw_if_cancelled();
    }
    std::multimap<double, Keyframe> by_time;  // Two at one time keep their order, and make a cut.
    for (Keyframe& keyframe : animation.keyframes) by_time.emplace(keyframe.seconds, keyframe);
    std::ranges::transform(by_time, animation.keyframes.begin(), [](const auto& entry) { return entry.second; });
    return animation;
}

Json animation_json(const Scene& scene, const std::optional<std::filesystem::path>& scene_file) {
    const std::vector<Keyframe>& keyframes = scene.animation.keyframes;
    Json written{{"fps", scene.animation.frames_per_second}, {"keyframes", Json::array()}};
    if (keyframes.empty()) return written;

    Scene still = scene;
    still.animation = {};
    std::vector<Json> values(keyframes.size());
    std::vector<Json> patches(keyframes.size());
    std::vector<Variant> variants;
    for (std::size_t i = 0; i < keyframes.size(); ++i) {
        values[i] = scene_json(*keyframes[i].scene, scene_file);
        variants.push_back({&values[i], &patches[i]});
    }
    write_patches(scene_json(still, scene_file), variants, false);
    for (std::size_t i = 0; i < keyframes.size(); ++i) {
        written["keyframes"].emplace_back(Json{{"time", keyframes[i].seconds}}).update(patches[i]);
    }
    return written;
}

Animation animation_carried(const Scene& keyed, const std::filesystem::path& path, const Scene& changed,
                            const SceneLoading& loading) {
    if (keyed.animation.keyframes.empty()) return keyed.animation;
    Scene still = changed;
    still.animation = keyed.animation;
    if (still == keyed) return keyed.animation;
    still.animation = {};
    auto root = std::make_unique<json>();
    (*root)["animation"] = animation_json(keyed, std::nullopt);
    return read_animation(JsonFile(path, std::move(root), loading.warnings), still, loading);
}

}  // namespace raylume
