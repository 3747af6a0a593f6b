package shop.api;

/** A white-box test: it lies in the package that it tests, and uses a library from the class path. */
public final class TaxTest {
    private TaxTest() {}

    public static void main(String[] args) {
        check.Check.that(Tax.percent() > 0);
    }
}
