// Eigen as a peer, at its best: fixed-size matrices at d = 8, and this processor's instructions.
// The arrays are row-major, so Eigen sees their transposes.
#include <Eigen/Dense>
#include <cstdio>
#include <cstring>

#include "bench/worker.h"

namespace {

constexpr int kFixedOrder = 8;

template <int D>
struct Kernels {
  using Square = Eigen::Matrix<double, D, D>;
  using Vector = Eigen::Matrix<double, D, 1>;
  using Samples = Eigen::Matrix<double, D, Eigen::Dynamic>;

  static aniso_status covariance(const problem *p) {
    const auto d = Eigen::Index(p->d), n = Eigen::Index(p->n);
    const Eigen::Map<const Samples> x(p->input, d, n);
    const Vector mean = x.rowwise().mean();
    const Samples centred = x.colwise() - mean;
    Eigen::Map<Square> answer(p->answer, d, d);
    // One triangle is half the work, but has no kernel for a fixed size.
    if constexpr (D == kFixedOrder) {
      answer.noalias() = centred * centred.transpose() / double(n - 1);
    } else {
      answer.setZero().template selfadjointView<Eigen::Lower>().rankUpdate(centred,
                                                                           1 / double(n - 1));
      answer.template triangularView<Eigen::StrictlyUpper>() = answer.transpose();
    }
    return ANISO_OK;
  }

  static aniso_status root(const problem *p) {
    const auto d = Eigen::Index(p->d);
    const Eigen::SelfAdjointEigenSolver<Square> solver(Eigen::Map<const Square>(p->input, d, d));
    Eigen::Map<Square>(p->answer, d, d) = solver.operatorSqrt();
    return solver.info() == Eigen::Success ? ANISO_OK : ANISO_NOT_CONVERGED;
  }

  static aniso_status kl(const problem *p) {
    const auto d = Eigen::Index(p->d);
    const double *first = p->input, *second = first + d + d * d;
    const Eigen::LLT<Square> of_p(Eigen::Map<const Square>(first + d, d, d));
    const Eigen::LLT<Square> of_q(Eigen::Map<const Square>(second + d, d, d));
    Square ratio = of_p.matrixL();
    Vector gap = Eigen::Map<const Vector>(first, d) - Eigen::Map<const Vector>(second, d);
    of_q.matrixL().solveInPlace(ratio);
    of_q.matrixL().solveInPlace(gap);
    *p->answer = (ratio.squaredNorm() + gap.squaredNorm() - double(d)) / 2 -
                 ratio.diagonal().array().log().sum();
    const bool definite = of_p.info() == Eigen::Success && of_q.info() == Eigen::Success;
    return definite ? ANISO_OK : ANISO_INDEFINITE;
  }
};

using Fixed = Kernels<kFixedOrder>;
using Dynamic = Kernels<Eigen::Dynamic>;

template <aniso_status (*fixed)(const problem *), aniso_status (*dynamic)(const problem *)>
aniso_status by_order(const problem *p) {
  return p->d == kFixedOrder ? fixed(p) : dynamic(p);
}

void matrix_answer(problem *p) { p->answer_size = p->d * p->d; }
void number_answer(problem *p) { p->answer_size = 1; }

const bench_work works[] = {
    {"covariance", matrix_answer, by_order<Fixed::covariance, Dynamic::covariance>, nullptr},
    {"root", matrix_answer, by_order<Fixed::root, Dynamic::root>, nullptr},
    {"kl", number_answer, by_order<Fixed::kl, Dynamic::kl>, nullptr}};

}  // namespace

const bench_work *find_work(const char *name) {
  for (const bench_work &work : works) {
    if (std::strcmp(name, work.name) == 0) return &work;
  }
  return nullptr;
}

void print_version() {
  std::printf("Eigen %d.%d.%d, -O3 -march=native, compiler %s\n", EIGEN_WORLD_VERSION,
              EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION, __VERSION__);
}
