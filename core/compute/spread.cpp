#include "spread.h"

#include <cmath>

namespace kernelscope::detail {

std::vector<std::size_t> apportion(std::size_t count, std::size_t parts, std::vector<double> weights) {
    if (weights.empty())
        weights.assign(parts, 1);
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    if (weights.size() != parts || !std::isnormal(total) || std::ranges::min(weights) < 0)
        refuse("A spread needs at least one runtime, and one weight for each: none below 0, and not all 0.");
    std::vector<std::size_t> shares;
    double weightSoFar = 0;
    std::size_t given = 0;
    for (const double weight : weights) {
        weightSoFar += weight;
        const auto end = std::size_t(std::llround(weightSoFar / total * double(count)));
        shares.push_back(end - std::exchange(given, end));
    }
    return shares;
}

} // namespace kernelscope::detail
