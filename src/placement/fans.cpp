#include "placement/fans.h"

#include "core/vectorised.h"

namespace vegbake::impl {

void open_fans(const Plan& plan, std::span<const Candidate> candidates, std::span<const std::int32_t> some,
               int wave, int round, Fan* fans, std::uint8_t* outside) {
    constexpr std::uint32_t step_x = 0xc13fa9a9, step_z = 0x91e10da5;
    std::array<std::uint32_t, Fan::size> along_x, along_z;
    std::array<float, Fan::size> weights;
    for (std::uint32_t index = 0; index < Fan::size; ++index) {
        const std::uint32_t steps = round * Fan::size + index;
        along_x[index] = steps * step_x;
        along_z[index] = steps * step_z;
        weights[index] = steps == 0 ? 0 : 0x1p-31F;
    }
    vectorised([=, species = plan.species.data(), terrain = plan.world->terrain.bounds] {
        for (std::size_t i = 0; i < some.size(); ++i) {
            const Candidate& candidate = candidates[some[i]];
            const std::int32_t stray = species[candidate.species].stray;
            const std::uint64_t start = draw(candidate.id, Draw::tries, wave);
            Fan& fan = fans[i];
            fan.centre = candidate.at;
            fan.radius = candidate.radius;
            fan.reach = stray;
            const auto offset = [&](std::uint32_t bits, std::size_t index) {
                return static_cast<std::int32_t>(static_cast<float>(static_cast<std::int32_t>(bits)) *
                                                 weights[index] * static_cast<float>(stray));
            };
            for (std::size_t index = 0; index < Fan::size; ++index) {
                fan.dx[index] = offset(static_cast<std::uint32_t>(start) + along_x[index], index);
                fan.dz[index] = offset(static_cast<std::uint32_t>(start >> 32) + along_z[index], index);
            }
            unsigned mask = 0;
            if (!grown(terrain, -stray).contains(fan.centre)) {
                for (unsigned index = 0; index < Fan::size; ++index)
                    mask |= terrain.contains(fan.place(index)) ? 0 : 1U << index;
            }
            outside[i] = static_cast<std::uint8_t>(mask);
        }
    });
}

}  // namespace vegbake::impl
