// Settings of any struct under their names, so that one loop binds Sward's, a backend's and a host's own to a console.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "sward/api.hpp"
#include "sward/look.hpp"
#include "sward/result.hpp"
#include "sward/settings.hpp"

#pragma push_macro("Status")  // Xlib's
#undef Status

namespace sward {

/// Refers to an enum whose values count up from 0, and has a word in lower case for each.
class Choice {
public:
    template <class Enum>
    Choice(Enum& value, std::span<const char* const> words)
        : words_(words),
          value_(&value),
          get_([](const void* from) { return static_cast<int>(*static_cast<const Enum*>(from)); }),
          set_([](void* to, int index) { *static_cast<Enum*>(to) = static_cast<Enum>(index); }) {}

    std::span<const char* const> words() const { return words_; }
    int index() const { return get_(value_); }
    void choose(int index) const { set_(value_, index); }

private:
    std::span<const char* const> words_;
    void* value_;
    int (*get_)(const void*);
    void (*set_)(void*, int);
};

/// One member of a struct, which must outlive it.
struct NamedSetting {
    std::string name;  ///< with its prefix: "grass.guard_band"
    std::variant<bool*, int*, float*, double*, Choice> value;
    Range range;            ///< of a number
    std::string_view help;  ///< it ends in a null
    bool whole = false;     ///< a float or a double that counts, as an int always does
};

using NamedSettings = std::vector<NamedSetting>;

SWARD_API Result<NamedSettings> named_settings(Settings& settings);

/// Appends the numbers and switches among `fields`, each named `prefix` + its own name.
template <class Owner>
void append_settings(NamedSettings& list, std::string_view prefix, std::span<const Field<Owner>> fields, Owner& owner) {
    for (const Field<Owner>& field : fields) {
        const auto append = [&](auto* value) {
            list.push_back({std::string(prefix).append(field.name), value, {field.min, field.max}, field.help});
        };
        if (const auto* number = std::get_if<float Owner::*>(&field.member)) append(&(owner.**number));
        if (const auto* flag = std::get_if<bool Owner::*>(&field.member)) append(&(owner.**flag));
    }
}

/// The value as text that `write_setting` reads back exactly. A name's prefix may be left out if no other setting in
/// the list has that name. The refusal of an unknown name lists the known ones, and names the nearest.
SWARD_API Result<std::string> read_setting(std::span<const NamedSetting> list, std::string_view name);
/// Takes a number or "inf"; true, false, on, off, 1 or 0; or one of a choice's words. Case, the locale and spaces
/// around the text make no difference. A refusal changes nothing.
SWARD_API Status write_setting(std::span<const NamedSetting> list, std::string_view name, std::string_view text);
/// Names the first setting whose value `write_setting` would have refused.
SWARD_API Status check_settings(std::span<const NamedSetting> list);

/// What a setting takes, for a person: "true or false", "0 to 3", "noon, dusk".
SWARD_API Result<std::string> allowed_values(const NamedSetting& setting);
/// The name in the list that is most like `name`. It lasts as long as the list, and is empty if none is close.
SWARD_API Result<std::string_view> nearest_setting(std::span<const NamedSetting> list, std::string_view name);

}  // namespace sward

#pragma pop_macro("Status")
