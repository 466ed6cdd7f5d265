import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weka.classifiers.Classifier;
import weka.classifiers.meta.AdaBoostM1;
import weka.core.Attribute;
import weka.core.FastVector;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.Version;

/** Weka 3.6's AdaBoostM1 behind the protocol. A parameter P=90 is its option -P 90. */
public class WekaTarget {
  record Greeting(Map<String, JsonPrimitive> parameters) {}

  record Case(double[][] features, double[] labels, int rounds, double[][] probes,
      double[] sample_weights, double[][] script, boolean refit, int seed) {}

  static final JsonSerializer<Double> NUMBER = (value, type, context) ->
      Double.isFinite(value) ? new JsonPrimitive(value) : new JsonPrimitive(value.toString());
  static final Gson JSON = new GsonBuilder().registerTypeAdapter(Double.class, NUMBER)
      .registerTypeAdapter(double.class, NUMBER).create();

  public static void main(String[] arguments) throws Exception {
    var input = new BufferedReader(new InputStreamReader(System.in));
    var parameters = JSON.fromJson(input.readLine(), Greeting.class).parameters();
    var model = new Boost(parameters);
    System.out.println(JSON.toJson(hello(parameters.isEmpty())));
    for (String line; (line = input.readLine()) != null; ) {
      var given = JSON.fromJson(line, Case.class);
      if (!given.refit()) model = new Boost(parameters);
      System.out.println(JSON.toJson(outcome(model, given)));
    }
  }

  static Map<String, Object> hello(boolean plain) {
    var conventions = new HashMap<String, Object>(Map.of("precision", "float64",
        "coefficient_scale", 2, "probability", "logistic(2F)",
        "at_zero", "stop", "at_half", "stop", "above_half", "stop"));
    if (plain) {
      conventions.putAll(Map.of(
          "learner", "stump", "randomised", false, "criterion", "entropy", "thresholds", "all"));
    }
    return Map.of("type", "hello", "version", 1, "name", "Weka " + Version.VERSION + " AdaBoostM1",
        "capabilities", Map.of("sample_weights", true, "scripted_rules", plain, "refit", true),
        "conventions", conventions);
  }

  static Map<String, Object> outcome(Boost model, Case given) {
    try {
      return model.run(given);
    } catch (Exception error) {
      var trace = new StringWriter();
      error.printStackTrace(new PrintWriter(trace));
      return Map.of("type", "error", "message", error.toString(), "output", trace.toString());
    }
  }

  /** Adds nothing to the boosting: a subclass is the only way to read the rounds. */
  static class Boost extends AdaBoostM1 {
    double[][] script;
    List<double[]> weights;

    Boost(Map<String, JsonPrimitive> parameters) throws Exception {
      var words = new StringBuilder();
      parameters.forEach((name, value) -> {
        if (!value.isBoolean()) words.append(" -" + name + " " + value.getAsString());
        else if (value.getAsBoolean()) words.append(" -" + name);
      });
      var options = Utils.splitOptions(words.toString());
      setOptions(options);
      Utils.checkForRemainingOptions(options);
    }

    Map<String, Object> run(Case given) throws Exception {
      script = given.script();
      weights = new ArrayList<>();
      setNumIterations(given.rounds());
      setSeed(given.seed());
      var points = training(given);
      buildClassifier(points);
      for (var probe : given.probes()) points.add(instance(probe, Instance.missingValue(), 1));

      var rules = new ArrayList<double[]>();
      var probabilities = new ArrayList<double[]>();
      for (int round = 0; round < m_NumIterationsPerformed; round++) {
        rules.add(signs(m_Classifiers[round], points));
      }
      for (int point = 0; point < points.numInstances(); point++) {
        probabilities.add(distributionForInstance(points.instance(point)));
      }
      var run = new HashMap<String, Object>(Map.of("type", "run", "rules", rules,
          "coefficients", Arrays.copyOf(m_Betas, m_NumIterationsPerformed),
          "predictions", signs(this, points), "probabilities", probabilities));
      if (script != null) run.put("weights", weights);
      return run;
    }

    // Weka copies its learner by serialising it, which would cut a scripted one off from this run.
    @Override
    protected void buildClassifierWithWeights(Instances data) throws Exception {
      if (script != null) Arrays.setAll(m_Classifiers, round -> new Scripted());
      super.buildClassifierWithWeights(data);
    }

    class Scripted extends Classifier {
      double[] outputs;

      @Override
      public void buildClassifier(Instances data) {
        outputs = script[Math.min(weights.size(), script.length - 1)];
        var received = new double[data.numInstances()];
        Arrays.setAll(received, row -> data.instance(row).weight());
        weights.add(received);
      }

      @Override
      public double[] distributionForInstance(Instance point) {
        return outputs[(int) point.value(0)] > 0 ? new double[] {0, 1} : new double[] {1, 0};
      }
    }
  }

  static Instances training(Case given) {
    var classes = new FastVector();
    classes.addElement("-1");
    classes.addElement("+1");
    var attributes = new FastVector();
    int width = given.features()[0].length;
    for (int column = 0; column < width; column++) {
      attributes.addElement(new Attribute("x" + column));
    }
    attributes.addElement(new Attribute("y", classes));
    var data = new Instances("case", attributes, given.labels().length);
    data.setClassIndex(width);
    for (int row = 0; row < given.labels().length; row++) {
      double weight = given.sample_weights() == null ? 1 : given.sample_weights()[row];
      data.add(instance(given.features()[row], given.labels()[row] > 0 ? 1 : 0, weight));
    }
    return data;
  }

  static Instance instance(double[] features, double classIndex, double weight) {
    var values = Arrays.copyOf(features, features.length + 1);
    values[features.length] = classIndex;
    return new Instance(weight, values);
  }

  /** Class indices as -1 and +1. Weka's "no answer" is NaN, and stays so. */
  static double[] signs(Classifier classifier, Instances points) throws Exception {
    var signs = new double[points.numInstances()];
    for (int point = 0; point < signs.length; point++) {
      signs[point] = 2 * classifier.classifyInstance(points.instance(point)) - 1;
    }
    return signs;
  }
}
