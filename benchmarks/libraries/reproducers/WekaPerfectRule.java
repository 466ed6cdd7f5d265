import java.io.StringReader;
import weka.classifiers.meta.AdaBoostM1;
import weka.core.*;

class WekaPerfectRule {
  public static void main(String[] arguments) throws Exception {
    var header = "@relation r\n@attribute x numeric\n@attribute y {0,1}\n@data\n";
    var data = new Instances(new StringReader(header + "0,0\n1,1\n2,0\n3,0\n4,0\n5,1"));
    data.setClassIndex(1);
    var model = new AdaBoostM1();
    model.setOptions(Utils.splitOptions("-W weka.classifiers.trees.REPTree -- -L 2 -M 0 -P"));
    model.buildClassifier(data);
    System.out.println("gives: label " + model.classifyInstance(data.instance(1)) + " at x = 1");
    System.out.println("right: label 1.0 at x = 1");
  }
}
