#pragma once

/// Marks what a shared build exports.
#if defined(_WIN32)
#define SWARD_API
#else
#define SWARD_API __attribute__((visibility("default")))
#endif
