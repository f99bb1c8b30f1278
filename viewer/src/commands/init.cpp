#include "commands/init.hpp"

#include <cstdio>

#include <sward/io/world.hpp>

namespace sward::viewer {

Status run_init(const InitOptions& options) {
    const std::string file = options.file.string();
    std::error_code error;
    if (!options.force && std::filesystem::exists(options.file, error)) {
        const bool world = options.file.extension() == ".toml";
        return Error{file + ": already exists; " +
                     (world ? "--force replaces it" : "name a heightmap with --heightmap")};
    }
    Status written = io::write_starter_world(
        options.file, {options.heightmap, options.splat, options.plants, options.preset, options.heightmap_keys});
    // A reader's advice is a key of a world file, and there is none yet.
    if (!written && !options.heightmap.empty()) {
        const std::string& message = written.error().message;
        if (message.starts_with(options.heightmap.string() + ':') && message.find(" = ") != std::string::npos)
            return Error{message + "; give init such a key with --heightmap-key KEY=VALUE", written.error().kind};
    }
    if (written) std::printf("Wrote %s. Look at it with: sward view %s\n", file.c_str(), file.c_str());
    return written;
}

}  // namespace sward::viewer
