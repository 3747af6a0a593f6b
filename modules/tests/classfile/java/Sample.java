import java.util.List;

/** Has most kinds of constant, member and attribute. */
public abstract class Sample<T> implements Cloneable, java.io.Serializable {
    static final long BIG = 1L << 40;
    static final String TEXT = "\u00e9\0\ud83d\ude00";
    @Deprecated volatile List<T>[] a, b;
    static Object made = new Object() {
        int x, y;

        int f(long n) {
            return x;
        }

        int g(long n) {
            return y;
        }
    };

    interface Api {
        int ONE = 1;

        void a();

        default void b() {}

        static void c() {}
    }

    abstract void a();

    native void b();

    Runnable choose(int n, List<T> list) throws Exception {
        n += 1000;
        switch (n) { case 1: case 2: case 3: n++; }
        switch (n) { case 1: case 1000: n++; }
        try {
            list.clear();
        } catch (RuntimeException e) {
            return null;
        }
        return this::a;
    }
}
