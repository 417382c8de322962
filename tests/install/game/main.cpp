#include <cstdio>

#include "forest.h"

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    std::printf("%ld\n", count_if_equal(argv[1], argv[2]));
}
