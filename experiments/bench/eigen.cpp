// Eigen as a peer, at its best: fixed-size matrices for small orders, and this processor's
// instructions. The arrays are row-major, so Eigen sees their transposes.
#include <Eigen/Dense>
#include <algorithm>
#include <cstdio>
#include <cstring>

#include "bench/worker.h"

namespace {

using Eigen::Index;

// A single call is a batch of one.
Index count_of(const problem *p) { return Index(std::max<size_t>(p->k, 1)); }

float *singles;

template <int D>
struct Kernels {
  using Square = Eigen::Matrix<double, D, D>;
  using Vector = Eigen::Matrix<double, D, 1>;
  using Samples = Eigen::Matrix<double, D, Eigen::Dynamic>;

  static void scatter(const Samples &centred, double *cells) {
    const double share = 1 / double(centred.cols() - 1);
    Eigen::Map<Square> answer(cells, centred.rows(), centred.rows());
    // One triangle is half the work, but has no kernel for a fixed size.
    if constexpr (D != Eigen::Dynamic) {
      answer.noalias() = centred * centred.transpose() * share;
    } else {
      answer.setZero().template selfadjointView<Eigen::Lower>().rankUpdate(centred, share);
      answer.template triangularView<Eigen::StrictlyUpper>() = answer.transpose();
    }
  }

  static bool covariance(const problem *p, Index item) {
    const auto d = Index(p->d), n = Index(p->n);
    static Samples centred;
    if (singles) {
      centred = Eigen::Map<const Eigen::MatrixXf>(singles, d, n).cast<double>();
      centred.colwise() -= Vector(centred.rowwise().mean());
    } else {
      const Eigen::Map<const Samples> x(p->input + item * n * d, d, n);
      centred = x.colwise() - Vector(x.rowwise().mean());
    }
    scatter(centred, p->answer + item * d * d);
    return true;
  }

  static bool root(const problem *p, Index item, bool inverse) {
    const auto d = Index(p->d);
    const Eigen::Map<const Square> a(p->input + item * d * d, d, d);
    Eigen::SelfAdjointEigenSolver<Square> solver(d);
    if constexpr (D == 2) {
      solver.computeDirect(a);
    } else {
      solver.compute(a);
    }
    Eigen::Map<Square>(p->answer + item * d * d, d, d) =
        inverse ? solver.operatorInverseSqrt() : solver.operatorSqrt();
    return solver.info() == Eigen::Success;
  }

  static bool kl(const problem *p, Index item) {
    const auto d = Index(p->d), count = count_of(p);
    const double *mean_p = p->input + item * d, *cov_p = p->input + (count + item * d) * d;
    const Index side = count * (d + d * d);
    const Eigen::LLT<Square> of_p(Eigen::Map<const Square>(cov_p, d, d));
    const Eigen::LLT<Square> of_q(Eigen::Map<const Square>(cov_p + side, d, d));
    Square ratio = of_p.matrixL();
    Vector gap = Eigen::Map<const Vector>(mean_p, d) - Eigen::Map<const Vector>(mean_p + side, d);
    of_q.matrixL().solveInPlace(ratio);
    of_q.matrixL().solveInPlace(gap);
    p->answer[item] = (ratio.squaredNorm() + gap.squaredNorm() - double(d)) / 2 -
                      ratio.diagonal().array().log().sum();
    return of_p.info() == Eigen::Success && of_q.info() == Eigen::Success;
  }
};

enum class Work { kCovariance, kRoot, kInverseRoot, kKl };

template <Work work, int D>
aniso_status each_item(const problem *p) {
  bool done = true;
  for (Index item = 0; item < count_of(p); item++) {
    if constexpr (work == Work::kCovariance) {
      done &= Kernels<D>::covariance(p, item);
    } else if constexpr (work == Work::kKl) {
      done &= Kernels<D>::kl(p, item);
    } else {
      done &= Kernels<D>::root(p, item, work == Work::kInverseRoot);
    }
  }
  return done ? ANISO_OK : ANISO_INDEFINITE;
}

template <Work work>
aniso_status by_order(const problem *p) {
  return p->d == 2    ? each_item<work, 2>(p)
         : p->d == 4  ? each_item<work, 4>(p)
         : p->d == 8  ? each_item<work, 8>(p)
         : p->d == 16 ? each_item<work, 16>(p)
                      : each_item<work, Eigen::Dynamic>(p);
}

void matrices(problem *p) { p->answer_size = size_t(count_of(p)) * p->d * p->d; }
void numbers(problem *p) { p->answer_size = size_t(count_of(p)); }

void narrow(problem *p) {
  matrices(p);
  singles = static_cast<float *>(allocate(p->n * p->d, sizeof(float)));
  std::copy_n(p->input, p->n * p->d, singles);
}

const bench_work works[] = {
    {"covariance", matrices, by_order<Work::kCovariance>, nullptr},
    {"float-covariance", narrow, by_order<Work::kCovariance>, nullptr},
    {"root", matrices, by_order<Work::kRoot>, nullptr},
    {"inverse-root", matrices, each_item<Work::kInverseRoot, Eigen::Dynamic>, nullptr},
    {"kl", numbers, by_order<Work::kKl>, nullptr}};

}  // namespace

const bench_work *find_work(const char *name) {
  if (std::strncmp(name, "batch-", std::strlen("batch-")) == 0) name += std::strlen("batch-");
  for (const bench_work &work : works) {
    if (std::strcmp(name, work.name) == 0) return &work;
  }
  return nullptr;
}

void print_version() {
  std::printf("Eigen %d.%d.%d, -O3 -march=native, compiler %s\n", EIGEN_WORLD_VERSION,
              EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION, __VERSION__);
}
