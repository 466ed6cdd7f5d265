// g++ -std=c++17 -o boost examples/cpp/boost.cpp && adaboost-verify check --command ./boost
#include <iostream>
#include <nlohmann/json.hpp>
#include "adaboost.hpp"
using namespace adaboost;
using nlohmann::json;

const char* HELLO = R"({"type": "hello", "version": 1, "name": "C++ example", "conventions": {"precision": "float32"},
  "capabilities": {"sample_weights": true, "learning_rate": true, "scripted_rules": true}})";

// JSON has no NaN or infinity, so they travel as strings.
json number(float x) { return std::isfinite(x) ? json(x) : json(x > 0 ? "Infinity" : x < 0 ? "-Infinity" : "NaN"); }

json run(const json& given) {
  const json &script = given["script"], &sample_weights = given["sample_weights"];
  json received;
  const Learner scripted = [&](const Matrix&, const Vector&, const Vector& weights) -> Rule {
    const Vector outputs = script[std::min(received.size(), script.size() - 1)];
    received.push_back(map(weights, number));
    return [=](const Vector& point) { return outputs[point[0]]; };
  };
  Matrix points = given["features"];
  const Vector weights = sample_weights.is_null() ? Vector(points.size(), 1) : sample_weights.get<Vector>();
  const Model model = fit(points, given["labels"], given["rounds"], weights, given["learning_rate"],
                          script.is_null() ? best_stump : scripted);
  for (const json& probe : given["probes"]) points.push_back(probe);
  return {{"type", "run"}, {"weights", received},
          {"predictions", map(points, [&](auto& point) { return predict(model, point); })},
          {"scores", map(points, [&](auto& point) { return number(score(model, point)); })},
          {"rules", map(model, [&](auto& term) { return map(points, term.rule); })},
          {"coefficients", map(model, [](auto& term) { return number(term.coefficient); })},
          {"errors", map(model, [](auto& term) { return number(term.error); })}};
}

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    const json message = json::parse(line);
    std::cout << (message["type"] == "hello" ? json::parse(HELLO) : run(message)) << std::endl;
  }
}
