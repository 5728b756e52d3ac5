// Calls the installed library from C++, on several threads at once.
#include <aniso.h>

#include <cmath>
#include <cstring>
#include <future>
#include <vector>

static bool finds_root(double scale) {
  const double a[] = {5 * scale * scale, 4 * scale * scale, 4 * scale * scale, 5 * scale * scale};
  std::vector<double> root(4), work(aniso_power_workspace(2));
  return aniso_sqrt(2, a, ANISO_DEFAULT_TOLERANCE, root.data(), work.data(), work.size()) ==
             ANISO_OK &&
         std::abs(root[0] / scale - 2) < 1e-14 && std::abs(root[1] / scale - 1) < 1e-14;
}

int main() {
  std::vector<std::future<bool>> results;
  for (int i = 1; i <= 4; i++) results.push_back(std::async(std::launch::async, finds_root, i));
  for (auto &result : results) {
    if (!result.get()) return 1;
  }
  return std::strcmp(aniso_version(), ANISO_VERSION) != 0;
}
