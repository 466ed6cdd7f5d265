// adaboost-verify check --command 'node examples/javascript/boost.js'
const readline = require("node:readline");
const { fit, predict, score } = require("./adaboost.js");

const capabilities = { sample_weights: true, learning_rate: true, scripted_rules: true };
const hello = { type: "hello", version: 1, name: "JavaScript example", capabilities };

function run({ features, labels, rounds, probes, sample_weights, learning_rate, script }) {
  const received = [];
  function scripted(_features, _labels, weights) {
    const outputs = script[Math.min(received.length, script.length - 1)];
    received.push(weights);
    return (point) => outputs[point[0]];
  }
  const options = { sampleWeights: sample_weights, learningRate: learning_rate };
  const terms = fit(features, labels, rounds, { ...options, learner: script && scripted });
  const points = [...features, ...probes];
  return {
    type: "run",
    predictions: points.map((point) => predict(terms, point)),
    scores: points.map((point) => score(terms, point)),
    rules: terms.map((term) => points.map(term.rule)),
    coefficients: terms.map((term) => term.coefficient),
    errors: terms.map((term) => term.error),
    weights: script && received,
  };
}

// JSON has no NaN or infinity, so they travel as strings.
const spelled = (_, value) => (typeof value === "number" && !isFinite(value) ? `${value}` : value);

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  console.log(JSON.stringify(message.type === "hello" ? hello : run(message), spelled));
});
