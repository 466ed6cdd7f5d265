// javac -cp /usr/share/java/gson.jar -d build examples/java/*.java
// adaboost-verify check --command 'java -cp /usr/share/java/gson.jar:build Boost'
import java.util.*;
import java.util.stream.Stream;

public class Boost {
  record Case(String type, double[][] features, double[] labels, int rounds, double[][] probes,
      double[] sample_weights, Double learning_rate, double[][] script) {}

  static final Object HELLO = Map.of("type", "hello", "version", 1, "name", "Java example",
      "capabilities", Map.of("sample_weights", true, "learning_rate", true, "scripted_rules", true));

  static Object run(Case given) {
    var received = new ArrayList<double[]>();
    AdaBoost.Learner scripted = (features, labels, weights) -> {
      var outputs = given.script[Math.min(received.size(), given.script.length - 1)];
      received.add(weights);
      return point -> outputs[(int) point[0]];
    };
    var model = AdaBoost.fit(given.features, given.labels, given.rounds, given.sample_weights,
        given.learning_rate, given.script == null ? AdaBoost::bestStump : scripted);
    var points = Stream.concat(Stream.of(given.features), Stream.of(given.probes)).toList();
    var run = new HashMap<String, Object>(Map.of("type", "run",
        "predictions", points.stream().map(model::predict).toList(),
        "scores", points.stream().map(model::score).toList(),
        "rules", model.terms().stream().map(term -> points.stream().mapToDouble(term.rule()).toArray()).toList(),
        "coefficients", model.terms().stream().map(AdaBoost.Term::coefficient).toList(),
        "errors", model.terms().stream().map(AdaBoost.Term::error).toList()));
    if (given.script != null) run.put("weights", received);
    return run;
  }

  public static void main(String[] arguments) {
    for (var input = new Scanner(System.in); input.hasNextLine(); ) {
      var message = Json.GSON.fromJson(input.nextLine(), Case.class);
      System.out.println(Json.GSON.toJson(message.type.equals("hello") ? HELLO : run(message)));
    }
  }
}
