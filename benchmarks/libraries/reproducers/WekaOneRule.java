import java.io.StringReader;
import weka.classifiers.meta.AdaBoostM1;
import weka.core.*;

class WekaOneRule {
  public static void main(String[] arguments) throws Exception {
    var header = "@relation r\n@attribute x numeric\n@attribute y {0,1}\n@data\n";
    var data = new Instances(new StringReader(header + "0,0\n1,1\n1,1\n1,0"));
    data.setClassIndex(1);
    var model = new AdaBoostM1();
    model.setNumIterations(1);
    model.buildClassifier(data);
    // The rule's error is 1/4, so exp(2F) is 1/3 on the first row.
    System.out.println("gives: probability " + model.distributionForInstance(data.instance(0))[1]);
    System.out.println("right: probability 0.25");
  }
}
