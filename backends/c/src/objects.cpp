#include "objects.hpp"

#include <algorithm>
#include <array>
#include <mutex>
#include <unordered_map>

#include "grass.hpp"

namespace sward::c {
namespace {

/// A handle is its kind over its generation, which counts all the objects that have been made.
constexpr int generation_bits = 56;
constexpr std::array<const char*, 7> kind_names{"grass", "heightfield", "system", "task", "backend", "camera", "pass"};

std::string kind_name(Kind kind) { return kind_names[static_cast<std::size_t>(kind) - 1]; }

/// The caller always holds an object too, so none is destroyed under the lock.
class HandleTable {
public:
    sward_handle add(Kind kind, const std::shared_ptr<Object>& object) {
        const std::scoped_lock lock(mutex_);
        const sward_handle handle = static_cast<sward_handle>(kind) << generation_bits | ++generation_;
        objects_.emplace(handle, object);
        return handle;
    }

    std::shared_ptr<Object> find(sward_handle handle, std::optional<Kind> wanted, bool remove) {
        const auto refuse = [&](const std::string& cause) {
            return BadHandle("the " + (wanted ? kind_name(*wanted) + " " : "") + "handle " + cause);
        };
        const std::scoped_lock lock(mutex_);
        if (handle == 0) throw refuse("is null");
        const std::uint64_t index = handle >> generation_bits;
        const std::uint64_t generation = handle - (index << generation_bits);
        if (index == 0 || index > kind_names.size() || generation == 0 || generation > generation_) {
            throw refuse(std::to_string(handle) + " is not one that Sward gave out");
        }
        const auto kind = static_cast<Kind>(index);
        if (wanted && kind != *wanted) throw refuse("is of the wrong kind: it is a " + kind_name(kind) + " handle");
        const auto found = objects_.find(handle);
        if (found == objects_.end()) throw refuse("is stale: its " + kind_name(kind) + " has been destroyed");
        std::shared_ptr<Object> object = found->second;
        if (remove) objects_.erase(found);
        return object;
    }

private:
    std::mutex mutex_;
    std::uint64_t generation_ = 0;
    std::unordered_map<sward_handle, std::shared_ptr<Object>> objects_;
};

/// It is never destroyed: at exit, the callbacks and contexts of objects that the host has left are gone.
HandleTable& handle_table() {
    static auto* const table = new HandleTable;
    return *table;
}

std::string read_named(sward_handle object, const char* name) {
    std::string text;
    NameAccess access{.name = given(name, "name"),
                      .act = [&](const NamedSettings& list) { text = require(read_setting(list, name)); }};
    find_object(object, {})->access_names(access);
    return text;
}

/// A name that has a value for each quality level, as NAME.0 and so on, sets them all.
void write_named(const NamedSettings& list, const std::string& name, const char* value) {
    if (std::ranges::count(list, name + ".0", &NamedSetting::name) == 0) {
        require(write_setting(list, name, value));
        return;
    }
    for (int level = 0; level < quality_levels; ++level) {
        require(write_setting(list, name + "." + std::to_string(level), value));
    }
}

}  // namespace

void Object::access_names(NameAccess&) { throw BadHandle("only grass, a system, a backend and a camera have names"); }

void Object::use_grass(const GrassObject&) { throw BadHandle("only a system or a backend can use grass"); }

sward_handle add_object(Kind kind, const std::shared_ptr<Object>& object) { return handle_table().add(kind, object); }

std::shared_ptr<Object> find_object(sward_handle handle, std::optional<Kind> kind) {
    return handle_table().find(handle, kind, false);
}

std::shared_ptr<Object> take_object(sward_handle handle, std::optional<Kind> kind) {
    return handle_table().find(handle, kind, true);
}

}  // namespace sward::c

using namespace sward::c;

sward_result sward_destroy(sward_handle object) {
    return guarded("sward_destroy", [&] { take_object(object, {}); });
}

sward_result sward_names(sward_handle object, const char** names) {
    return guarded("sward_names", [&] {
        auto& lines = kept_for_thread<std::string, sward_names>();
        NameAccess access{.act = [&](const sward::NamedSettings& list) {
            lines.clear();
            for (const sward::NamedSetting& setting : list) lines += setting.name + '\n';
        }};
        find_object(object, {})->access_names(access);
        *given(names, "names") = lines.c_str();
    });
}

sward_result sward_set(sward_handle object, const char* name, const char* value) {
    return guarded("sward_set", [&] {
        NameAccess access{.writes = true, .name = given(name, "name"), .act = [&](const sward::NamedSettings& list) {
                              write_named(list, name, given(value, "value"));
                          }};
        find_object(object, {})->access_names(access);
    });
}

sward_result sward_get(sward_handle object, const char* name, const char** value) {
    return guarded("sward_get", [&] {
        auto& text = kept_for_thread<std::string, sward_get>();
        text = read_named(object, name);
        *given(value, "value") = text.c_str();
    });
}

sward_result sward_get_number(sward_handle object, const char* name, double* value) {
    return guarded("sward_get_number", [&] {
        const std::string text = read_named(object, name);
        *given(value, "value") = require(sward::detail::parse_setting(name, text, text == "true" || text == "false"));
    });
}

sward_result sward_use_grass(sward_handle system_or_backend, sward_grass grass) {
    return guarded("sward_use_grass", [&] {
        const auto user = find_object(system_or_backend, {});
        user->use_grass(*find<GrassObject>(grass));
    });
}
