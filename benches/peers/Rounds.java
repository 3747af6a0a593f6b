import java.util.function.IntSupplier;

/** Times a piece of work until the JIT compiler has had its say. */
final class Rounds {
    private static final long NANOSECONDS_IN_ALL = 3_000_000_000L;

    private Rounds() { }

    /** The fastest round. Every round must return {@code expected}, so none can be optimised away. */
    static long bestNanoseconds(IntSupplier round, int expected) {
        long best = Long.MAX_VALUE;
        long end = System.nanoTime() + NANOSECONDS_IN_ALL;
        for (long start = System.nanoTime(); start < end; start = System.nanoTime()) {
            int result = round.getAsInt();
            best = Math.min(best, System.nanoTime() - start);
            if (result != expected) {
                throw new IllegalStateException("a round gave " + result + ", not " + expected);
            }
        }
        return best;
    }
}
