#pragma once

namespace sward::viewer {

/// Gives the current ImGui context its font, sizes and colours. `scale` is 1 on an ordinary screen.
void set_up_theme(float scale);

}  // namespace sward::viewer
