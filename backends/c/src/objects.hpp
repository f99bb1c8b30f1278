// The objects that handles stand for, and their names.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>

#include "arguments.hpp"
#include "sward/named_settings.hpp"

namespace sward::c {

enum class Kind : std::uint8_t { grass = 1, heightfield, system, task, backend, camera, pass };

class BadHandle : public Failure {
public:
    using Failure::Failure;
};

/// One use of an object's names. The object lists copies of its settings, calls `act`, and keeps them after a write.
struct NameAccess {
    bool writes = false;
    std::string_view name;  ///< Empty if all are wanted.
    std::function<void(const NamedSettings&)> act;
    NamedSettings list;
    std::deque<double> statistics;

    /// As "stats." + name, unless this is a write.
    template <class Number>
    void add_statistic(const char* statistic, Number value) {
        if (writes) return;
        list.push_back({.name = std::string("stats.") + statistic,
                        .value = &statistics.emplace_back(static_cast<double>(value)),
                        .help = "",
                        .whole = std::is_integral_v<Number>});
    }
};

struct GrassObject;

class Object {
public:
    virtual ~Object() = default;
    virtual void access_names(NameAccess& access);
    virtual void use_grass(const GrassObject& grass);
};

sward_handle add_object(Kind kind, const std::shared_ptr<Object>& object);
/// The caller's copy keeps the object alive, should a callback or another thread destroy its handle.
std::shared_ptr<Object> find_object(sward_handle handle, std::optional<Kind> kind);
/// The same, and the handle is then stale.
std::shared_ptr<Object> take_object(sward_handle handle, std::optional<Kind> kind);

template <class T>
sward_handle add(const std::shared_ptr<T>& object) {
    return add_object(T::kind, object);
}

template <class T>
std::shared_ptr<T> find(sward_handle handle) {
    return std::static_pointer_cast<T>(find_object(handle, T::kind));
}

template <class T>
std::shared_ptr<T> take(sward_handle handle) {
    return std::static_pointer_cast<T>(take_object(handle, T::kind));
}

}  // namespace sward::c
