#include "cli/command_line.hpp"

int main(int argc, char** argv) { return sward::viewer::run_command_line(argc, argv); }
