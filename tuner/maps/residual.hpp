#pragma once

#include <memory>

#include "pilotwalk/samplers/maps/link.hpp"
#include "pilotwalk/tuner/maps/survey.hpp"

namespace pilotwalk {

/// A link without its spline, at every point of a survey. With y = (z - mean) / s, the residual
/// y + s g is zero wherever the link is the true conditional, so its mean square, the Fisher
/// divergence, can be fitted to points that are not in equilibrium.
class Residual {
 public:
  using Column = Eigen::Ref<Eigen::VectorXd>;

  Residual(const Survey& survey, Link link);

  /// Least squares in the link's numbers, on the first `rows` points, by Levenberg-Marquardt.
  void refine(Eigen::Index rows);

  const Link& link() const { return link_; }
  const Eigen::ArrayXd& y() const { return y_; }
  const Eigen::ArrayXd& slope() const { return slope_; }  ///< s g, the gradient in y.
  /// This and the derivatives carry the survey's roots.
  const Eigen::ArrayXd& values() const { return values_; }
  double held_out() const { return held_out_; }

  /// The derivative in the coefficient of a term, which the link need not have.
  void by_term(const Link::Term& term, Column out) const;
  /// In the slope of l on a parent, likewise.
  void by_scale_parent(std::size_t parent, Column out) const;
  /// The link's numbers are `first`, `second`, then the coefficients.
  Eigen::Index numbers() const { return scale_numbers() + std::ssize(link_.terms); }
  Eigen::Index scale_numbers() const { return std::ssize(link_.first) + std::ssize(link_.second); }
  /// Derivatives in the first `count` numbers, with `more` columns after them left unset.
  Eigen::MatrixXd jacobian(Eigen::Index count, Eigen::Index more = 0) const;

  /// Passes the gradients in the link's coordinate to its parents, with y held fixed.
  void pull_back(Eigen::ArrayXXd& gradients) const;

 private:
  /// What depends on the link's form alone, and so outlasts a change in its numbers.
  struct Features {
    Eigen::MatrixXd scales;  ///< A 1, then each scale parent.
    Eigen::MatrixXd terms;
  };

  Residual(const Survey& survey, Link link, std::shared_ptr<const Features> features);
  void evaluate();
  void rescale(Eigen::Index rows);

  const Survey* survey_;
  Link link_;
  std::shared_ptr<const Features> features_;
  Eigen::ArrayXXd gains_;
  Eigen::ArrayXd by_mean_;  ///< The values' derivative in the mean.
  Eigen::ArrayXd y_;
  Eigen::ArrayXd slope_;
  Eigen::ArrayXd values_;
  Eigen::ArrayXd by_l_;
  Eigen::ArrayXd by_t_;
  Eigen::ArrayXd scale_sum_;
  Eigen::ArrayXd mean_by_t_;
  double held_out_ = 0;
};

}  // namespace pilotwalk
