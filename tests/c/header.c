// The header alone is strict C99.
#include <sward/sward.h>

// A member that is added later must not lie in an older struct's padding, so none may end in any.
#define ENDS_WITH(type, member) \
    typedef char type##_has_no_tail[offsetof(type, member) + sizeof(((type*)0)->member) == sizeof(type) ? 1 : -1]

ENDS_WITH(sward_heightfield_desc, height_offset);
ENDS_WITH(sward_patch, datum);
ENDS_WITH(sward_condition_update, variety_count);
ENDS_WITH(sward_system_desc, backend);
ENDS_WITH(sward_view, detail_scale);
ENDS_WITH(sward_shape, soft_edge);
ENDS_WITH(sward_condition, tint);
ENDS_WITH(sward_frame, tick);
ENDS_WITH(sward_camera_view, parent);
ENDS_WITH(sward_draw_options, lighting);
ENDS_WITH(sward_vulkan_desc, user);
ENDS_WITH(sward_vulkan_image, view);
ENDS_WITH(sward_vulkan_target, render_pass);
