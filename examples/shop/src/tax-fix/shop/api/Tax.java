package shop.api;

/** Sales tax at this year's rate. */
public final class Tax {
    private Tax() { }

    /** The rate, in percent. */
    public static int percent() {
        return 21;
    }
}
