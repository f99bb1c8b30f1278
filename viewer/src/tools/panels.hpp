#pragma once

#include <array>
#include <cstddef>

#include "tools/session.hpp"

namespace sward::viewer {

/// The latest frames' lengths in milliseconds, as a ring.
struct FrameTimes {
    std::array<float, 180> frames{};
    std::array<float, 180> ticks{};
    std::size_t count = 0;  ///< ever added

    void add(double frame_ms, double tick_ms) {
        frames[count % frames.size()] = static_cast<float>(frame_ms);
        ticks[count++ % ticks.size()] = static_cast<float>(tick_ms);
    }
};

/// Lays out all of the window's ImGui for one frame, and acts on it.
void show_panels(Session& session, const FrameTimes& times);

// Each fills the window or the tab that is open.
void show_tools(Session& session);
void show_grass(Session& session);
void show_scene(Session& session);
void show_shot(Session& session);
void show_settings(Session& session);
void show_map(Session& session);
void show_statistics(Session& session, const FrameTimes& times);

/// Its tooltip has the help, and the action's key.
void action_button(Session& session, const char* label, const char* help, Action action, float width,
                   bool enabled = true);

}  // namespace sward::viewer
