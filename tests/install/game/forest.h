#pragma once

/// How many plants the rules grow, or -1 if they are not those of the bake.
long count_if_equal(const char* rules, const char* bake);
