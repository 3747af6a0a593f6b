package job;

import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

public class Count {
    public static void main(String[] args) {
        SparkConf settings = new SparkConf().set("spark.ui.enabled", "false").set("spark.driver.host", "127.0.0.1");
        try (JavaSparkContext spark = new JavaSparkContext("local[1]", "job", settings)) {
            System.out.println(spark.parallelize(List.of("a", "b", "a")).countByValue());
        }
    }
}
