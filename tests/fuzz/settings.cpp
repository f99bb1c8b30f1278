// "name=value", as a host's console passes it on.
#include "sward/settings.hpp"

#include "fuzz.hpp"
#include "sward/gl/render_settings.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sward;
    const std::string_view line = test::as_text(data, size);
    const std::string_view name = line.substr(0, line.find('='));
    const std::string_view value = line.substr(std::min(name.size() + 1, size));

    Settings settings;
    if (set_setting(settings, name, value)) {
        const Result<std::string> text = get_setting(settings, name);
        Settings again;
        test::insist(text && set_setting(again, name, *text) && again == settings,
                     "a setting reads back as it was set");
    } else {
        test::insist(settings == Settings(), "a refusal changes nothing");
    }

    gl::RenderSettings render;
    const Status set = gl::set_setting(render, name, value);
    test::insist(set || !set.error().message.empty(), "a refusal has a message");
    test::insist(static_cast<bool>(gl::validate(render)), "no text makes the renderer's settings invalid");
    return 0;
}
