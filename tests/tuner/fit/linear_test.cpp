#include "pilotwalk/tuner/fit/linear.hpp"

#include "pilotwalk/targets/random.hpp"
#include "support/catch.hpp"

using namespace pilotwalk;
using Eigen::Index;
using Eigen::MatrixXd;

TEST_CASE("products on SIMD lanes match Eigen's at any size and stride") {
  Random random(1);
  const auto size = [&](std::uint64_t most) { return static_cast<Index>(1 + random.below(most)); };
  const auto matrix = [&](Index rows, Index columns) {
    MatrixXd m(rows, columns);
    random.normals({m.data(), static_cast<std::size_t>(m.size())});
    return m;
  };
  for (int trial = 0; trial < 200; ++trial) {
    const Index rows = size(70);
    const MatrixXd taller = matrix(rows + size(3) - 1, size(11));
    const MatrixXd a = taller.topRows(rows);
    const MatrixXd b = matrix(rows, size(5));
    const MatrixXd c = matrix(a.cols(), size(5));
    CHECK(inner(taller.topRows(rows), b).isApprox(a.transpose().lazyProduct(b)));
    CHECK(gram(taller.topRows(rows)).isApprox(a.transpose().lazyProduct(a)));
    CHECK(combine(taller.topRows(rows), c).isApprox(a.lazyProduct(c)));
  }
}

TEST_CASE("functions of whole arrays are right to the last element, and at infinity") {
  const Index size = GENERATE(2, 7, 8, 9, 33);
  Eigen::ArrayXd x = Eigen::ArrayXd::LinSpaced(size, 0.1, 30);
  CHECK((exp_of(x) / x.exp()).isOnes(1e-14));
  CHECK(log_of(x).isApprox(x.log(), 1e-14));
  CHECK(sqrt_of(x).isApprox(x.sqrt(), 1e-14));
  x[size - 1] = -infinity;
  CHECK(exp_of(x)[size - 1] == 0);
  CHECK(log_of(exp_of(x))[size - 1] == -infinity);
}
