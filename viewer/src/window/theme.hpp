#pragma once

namespace sward::viewer {

/// Gives the current ImGui context its font, sizes and colours, between frames. `scale` is 1 on an ordinary screen.
void set_up_theme(float scale);

/// The scale that a screen asks for, or less if the panels would then crowd the picture out of the window.
float theme_scale(float screen_scale, int window_width, int window_height);

}  // namespace sward::viewer
