// Discrete AdaBoost on labels of ±1, in float32 throughout.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

namespace adaboost {

using Vector = std::vector<float>;
using Matrix = std::vector<Vector>;
using Rule = std::function<float(const Vector& point)>;
using Learner = std::function<Rule(const Matrix& features, const Vector& labels, const Vector& weights)>;

struct Term {
  Rule rule;
  float coefficient;
  float error;
};
using Model = std::vector<Term>;

template <class Values, class Function>
auto map(const Values& values, Function function) {
  std::vector<decltype(function(values[0]))> results;
  for (const auto& value : values) results.push_back(function(value));
  return results;
}

// ln Σ exp(value), without overflow or underflow.
inline float log_sum(const Vector& values) {
  float largest = -INFINITY, total = 0;
  for (float value : values) largest = std::max(largest, value);
  if (largest == -INFINITY) return largest;
  for (float value : values) total += std::exp(value - largest);
  return largest + std::log(total);
}

inline Vector normalised(const Vector& log_weights) {
  const float log_total = log_sum(log_weights);
  return map(log_weights, [&](float value) { return value - log_total; });
}

// The stump of least weighted error, which is the one of largest |Σ w·y·h|.
inline Rule best_stump(const Matrix& features, const Vector& labels, const Vector& weights) {
  const float constant = std::inner_product(labels.begin(), labels.end(), weights.begin(), 0.0f);
  struct { float agreement; size_t column; float threshold; } best{constant, 0, -INFINITY};
  std::vector<size_t> order(labels.size());
  std::iota(order.begin(), order.end(), 0);
  for (size_t column = 0; column < features[0].size(); ++column) {
    std::sort(order.begin(), order.end(),
              [&](size_t a, size_t b) { return features[a][column] < features[b][column]; });
    float agreement = constant;
    for (size_t rank = 0; rank + 1 < order.size(); ++rank) {
      const size_t row = order[rank];
      const float threshold = features[row][column];
      agreement -= 2 * labels[row] * weights[row];
      const bool is_gap = threshold < features[order[rank + 1]][column];
      if (is_gap && std::abs(agreement) > std::abs(best.agreement)) {
        best = {agreement, column, threshold};
      }
    }
  }
  const float above = best.agreement < 0 ? -1 : 1;
  return [=](const Vector& point) { return point[best.column] > best.threshold ? above : -above; };
}

// For a perfect rule, outvoting the rest does what an infinite step would.
inline float decisive_vote(const Model& model) {
  float total = 0;
  for (const Term& term : model) total += std::abs(term.coefficient);
  return 1 + 2 * total;
}

inline Model fit(const Matrix& features, const Vector& labels, size_t rounds,
                 const Vector& sample_weights, float learning_rate, const Learner& learner) {
  Model model;
  // As logarithms, weights never underflow: a row that was easy for long can still come back.
  Vector log_weights = normalised(map(sample_weights, logf));
  while (model.size() < rounds) {
    const Rule rule = learner(features, labels, map(log_weights, expf));
    const Vector outputs = map(features, rule);
    Vector wrong, right;
    for (size_t row = 0; row < labels.size(); ++row) {
      (outputs[row] == labels[row] ? right : wrong).push_back(log_weights[row]);
    }
    const float error = std::exp(log_sum(wrong));
    const float coefficient = learning_rate * (log_sum(right) - log_sum(wrong)) / 2;
    if (std::isinf(coefficient)) {
      model.push_back({rule, std::copysign(decisive_vote(model), coefficient), error});
      break;
    }
    model.push_back({rule, coefficient, error});
    for (size_t row = 0; row < labels.size(); ++row) {
      log_weights[row] -= coefficient * labels[row] * outputs[row];
    }
    log_weights = normalised(log_weights);
  }
  return model;
}

inline float score(const Model& model, const Vector& point) {
  float total = 0;
  for (const Term& term : model) total += term.coefficient * term.rule(point);
  return total;
}

inline float predict(const Model& model, const Vector& point) {
  return score(model, point) < 0 ? -1 : 1;
}

}  // namespace adaboost
