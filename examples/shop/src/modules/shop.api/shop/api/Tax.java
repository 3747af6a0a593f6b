package shop.api;

/** Sales tax at last year's rate, which the patch corrects. */
public final class Tax {
    private Tax() { }

    /** The rate, in percent. */
    public static int percent() {
        return 19;
    }
}
