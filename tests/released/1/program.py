"""A right AdaBoost that speaks protocol 1, and ends at the first field that it does not know."""

import json
import math
import sys

FIELDS = {
    "hello": {"type", "version", "parameters"},
    "fit": {"type", "features", "labels", "rounds", "probes", "sample_weights", "learning_rate"}
    | {"script", "coding", "dtype", "refit", "seed"},
}


def best_stump(features, labels, weights):
    total = sum(weight * label for weight, label in zip(weights, labels, strict=True))
    edge, rule = total, (0, -math.inf)
    for column, values in enumerate(zip(*features, strict=True)):
        order, above = sorted(range(len(values)), key=values.__getitem__), total
        for row, following in zip(order, order[1:], strict=False):  # noqa: RUF007
            above -= 2 * weights[row] * labels[row]
            if values[row] < values[following] and abs(above) > abs(edge):
                edge, rule = above, (column, values[row])
    return *rule, 1 if edge > 0 else -1


def fit(features, labels, rounds, probes, **_):
    assert set(labels) <= {-1, 1}
    weights, rules, coefficients = [1 / len(labels)] * len(labels), [], []
    for _ in range(rounds):
        column, cut, sign = best_stump(features, labels, weights)
        rule = [sign if point[column] > cut else -sign for point in features + probes]
        rows = list(zip(weights, labels, rule, strict=False))
        error = math.fsum(weight for weight, label, output in rows if output != label)
        if error >= 0.5:
            break
        rules.append(rule)
        if error == 0:
            coefficients.append(1 + sum(coefficients))
            break
        coefficients.append(math.log((1 - error) / error) / 2)
        weights = [w / (2 * (1 - error) if y == h else 2 * error) for w, y, h in rows]
    return {"type": "run", "rules": rules, "coefficients": coefficients}


for line in sys.stdin:
    message = json.loads(line)
    assert set(message) == FIELDS[message["type"]]
    assert message.get("version", 1) == 1
    reply = fit(**message) if message["type"] == "fit" else {"type": "hello", "version": 1}
    print(json.dumps(reply), flush=True)
