import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Discrete AdaBoost on labels of -1 and +1. */
record AdaBoost(List<Term> terms) {
  interface Rule extends ToDoubleFunction<double[]> {}

  interface Learner {
    Rule learn(double[][] features, double[] labels, double[] weights);
  }

  record Term(Rule rule, double coefficient, double error) {}

  static AdaBoost fit(double[][] features, double[] labels, int rounds, double[] sampleWeights,
      double learningRate, Learner learner) {
    var terms = new ArrayList<Term>();
    // As logarithms, weights never underflow: a row that was easy for long can still come back.
    var logWeights = new double[labels.length];
    if (sampleWeights != null) Arrays.setAll(logWeights, row -> Math.log(sampleWeights[row]));
    while (terms.size() < rounds) {
      normalise(logWeights);
      var rule = learner.learn(features, labels, Arrays.stream(logWeights).map(Math::exp).toArray());
      var margins = new double[labels.length];
      Arrays.setAll(margins, row -> labels[row] * rule.applyAsDouble(features[row]));
      double logWrong = logSum(where(margins, -1, logWeights));
      double logRight = logSum(where(margins, 1, logWeights));
      double error = Math.exp(logWrong);
      double coefficient = learningRate * (logRight - logWrong) / 2;
      if (Double.isInfinite(coefficient)) {
        terms.add(new Term(rule, Math.copySign(decisiveVote(terms), coefficient), error));
        break;
      }
      terms.add(new Term(rule, coefficient, error));
      Arrays.setAll(logWeights, row -> logWeights[row] - coefficient * margins[row]);
    }
    return new AdaBoost(terms);
  }

  double score(double[] point) {
    return terms.stream().mapToDouble(term -> term.coefficient * term.rule.applyAsDouble(point)).sum();
  }

  double predict(double[] point) {
    return score(point) < 0 ? -1 : 1;
  }

  /** The stump of least weighted error, which is the one of largest |sum of w * y * h|. */
  static Rule bestStump(double[][] features, double[] labels, double[] weights) {
    double constant = IntStream.range(0, labels.length).mapToDouble(row -> labels[row] * weights[row]).sum();
    var best = new Stump(constant, 0, Double.NEGATIVE_INFINITY);
    for (int column = 0; column < features[0].length; column++) {
      var order = sortedRows(features, column);
      double agreement = constant;
      for (int rank = 0; rank + 1 < order.size(); rank++) {
        int row = order.get(rank);
        double threshold = features[row][column];
        agreement -= 2 * labels[row] * weights[row];
        boolean isGap = threshold < features[order.get(rank + 1)][column];
        if (isGap && Math.abs(agreement) > Math.abs(best.agreement)) {
          best = new Stump(agreement, column, threshold);
        }
      }
    }
    return best;
  }

  private record Stump(double agreement, int column, double threshold) implements Rule {
    public double applyAsDouble(double[] point) {
      double above = agreement < 0 ? -1 : 1;
      return point[column] > threshold ? above : -above;
    }
  }

  private static List<Integer> sortedRows(double[][] features, int column) {
    var byValue = Comparator.<Integer>comparingDouble(row -> features[row][column]);
    return IntStream.range(0, features.length).boxed().sorted(byValue).toList();
  }

  /** For a perfect rule, outvoting the rest does what an infinite step would. */
  private static double decisiveVote(List<Term> terms) {
    return 1 + terms.stream().mapToDouble(term -> Math.abs(term.coefficient)).sum();
  }

  private static double[] where(double[] margins, double margin, double[] values) {
    var rows = IntStream.range(0, values.length).filter(row -> margins[row] == margin);
    return rows.mapToDouble(row -> values[row]).toArray();
  }

  private static void normalise(double[] logWeights) {
    double logTotal = logSum(logWeights);
    Arrays.setAll(logWeights, row -> logWeights[row] - logTotal);
  }

  /** The logarithm of the sum of exponentials, without overflow or underflow. */
  private static double logSum(double[] values) {
    double largest = Arrays.stream(values).max().orElse(Double.NEGATIVE_INFINITY);
    if (largest == Double.NEGATIVE_INFINITY) return largest;
    return largest + Math.log(Arrays.stream(values).map(value -> Math.exp(value - largest)).sum());
  }
}
