import java.io.StringReader;
import weka.classifiers.meta.AdaBoostM1;
import weka.core.*;

class WekaSmallWeights {
  public static void main(String[] arguments) throws Exception {
    var header = "@relation r\n@attribute x numeric\n@attribute y {0,1}\n@data\n";
    var data = new Instances(new StringReader(header + "0,0\n1,0\n2,1"));
    data.setClassIndex(1);
    var model = new AdaBoostM1();
    model.setNumIterations(1);
    for (double weight : new double[] {1e-7, 1}) {
      for (int row = 0; row < 3; row++) data.instance(row).setWeight(weight);
      model.buildClassifier(data);
      var name = weight < 1 ? "gives" : "right";
      System.out.println(name + ": label " + model.classifyInstance(data.instance(2)) + " at x = 2");
    }
  }
}
