// What can be known of fields over a box without sampling them, so that whole tiles can be skipped.
#pragma once

#include "fields/box.h"
#include "fields/interval.h"
#include "fields/sampler.h"

namespace vegbake::impl {

Interval bound_field(const Fields& fields, FieldId field, const Box& box);

/// Whether presence and viability are both above 0: nowhere if `high` is 0, and everywhere if `low` is 1.
Interval bound_habitat(const Fields& fields, const Species& species, const Box& box);

}  // namespace vegbake::impl
