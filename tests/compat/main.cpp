#include <map>
#include <string_view>

#include "host.hpp"

int main(int argc, char** argv) {
    const std::map<std::string_view, void (*)()> parts{{"placement", compat::use_placement},
                                                       {"system", compat::use_system},
                                                       {"asio", compat::use_asio},
                                                       {"gl", compat::use_gl},
                                                       {"io", compat::use_io}};
    compat::require(argc == 2 && parts.contains(argv[1]), "name one of placement, system, asio, gl and io");
    parts.at(argv[1])();
    return 0;
}
