package check;

/** Stands for a test framework. */
public final class Check {
    private Check() {}

    public static void that(boolean holds) {
        System.out.println(holds ? "passed" : "failed");
    }
}
