import java.io.IOException;
import java.util.Arrays;
import java.util.TreeMap;

/** Prints its arguments, its input and its environment, and exits with 7. */
public class Echo {
    public static void main(String[] args) throws IOException {
        System.out.println(Arrays.asList(args));
        for (int next = System.in.read(); next >= 0; next = System.in.read()) {
            System.out.write(next);
        }
        System.out.println(new TreeMap<>(System.getenv()));
        System.err.println("done");
        System.exit(7);
    }
}
