import java.io.StringReader;
import weka.classifiers.meta.AdaBoostM1;
import weka.core.*;

class WekaTinyError {
  public static void main(String[] arguments) throws Exception {
    var header = "@relation r\n@attribute x numeric\n@attribute y {0,1}\n@data\n";
    var data = new Instances(new StringReader(header + "0,0,{1e-7}\n0,1"));
    data.setClassIndex(1);
    var model = new AdaBoostM1();
    model.buildClassifier(data);
    var betas = AdaBoostM1.class.getDeclaredField("m_Betas");
    betas.setAccessible(true);
    System.out.printf("gives: alpha = %.3f%n", ((double[]) betas.get(model))[0] / 2);
    System.out.printf("right: alpha = %.3f%n", Math.log(1e7) / 2);
  }
}
