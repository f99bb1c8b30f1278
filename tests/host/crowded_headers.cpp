// Every public header, after the system headers whose macros break the most code. It only has to compile.
#ifdef _WIN32
#include <windows.h>
#else
#include <X11/Xlib.h>
#endif

#include <type_traits>

// Only some standard libraries guard themselves against these macros, and only on Windows.
#include "standard_headers.hpp"

#ifdef _WIN32
#define Status int
#else
// Those of windows.h.
#define near
#define far
#define small char
#define interface struct
#define IN
#define OUT
#define ERROR 0
#define OPAQUE 2
#define TRANSPARENT 1
#endif
#undef min
#undef max
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))

#include "public_headers.hpp"

static_assert(std::is_same_v<Status, int>, "the host keeps its macro");
static_assert(std::is_same_v<decltype(sward::validate(sward::Grid{})), sward::Outcome>);
