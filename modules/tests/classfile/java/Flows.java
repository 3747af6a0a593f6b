/** Ways in which a value reaches a place of another type. Each of the later classes holds one. */
public class Flows {
    public static class A { public int number; public A next; }
    public static class B extends A implements I { public B(int n) {} }
    public static class C extends A implements J {}
    public static class D extends A {}
    public static class X extends RuntimeException {}
    public static class Z {}
    public interface I {}
    public interface J extends I {}

    public static A shared;

    public static void take(A a, long n, I i, Exception e) {}

    static long mix(long a, double b, int[] c, long[] d, B e) {
        try {
            for (A f = e; f != null; f = f.next) a += d[0]++ << (c[1] = f.number++) ^ (long) (b * (float) a);
        } finally {
            shared = e;
        }
        return a;
    }

    public static class Clones {
        Object m(Heir heir, int[] array) throws Exception { array.clone(); return heir.clone(); }
        void take(A a, Exception e) {}
    }
    public static class Heir extends Clones {}
    public static class ReadsOwn extends base.Base { static int m(ReadsOwn own) { return ((base.Base) own).field; } }
    public static class ReadsOthers extends base.Base { static int m(base.Base other) { return other.field; } }
    public static class Returns { static A m(B b) { return b; } }
    public static class ReturnsInterface { static I m(B b) { return b; } }
    public static class ReturnsObject { static Object m(B b) { return b; } }
    public static class ReturnsArray { static A[][] m(B[][] b) { return b; } }
    public static class ArrayAsInterface { static java.io.Serializable[] m(B[][] b) { return b; } }
    public static class Element { static A m(B[] b, A[] a, C c) { a[0] = c; return b[0]; } }
    public static class Passes { static void m(B b, C c, X x) { take(b, 1L, c, x); } }
    public static class Receives { static int m(B b, J j) { j.hashCode(); return ((A) b).hashCode() + ((A) b).number; } }
    public static class Stores { static void m(B b, C c, A a) { shared = b; a.next = c; } }
    public static class Throws { static void m(X x) { throw x; } }
    public static class Catches { static void m() { try { shared = null; } catch (X | IllegalStateException e) { shared = null; } } }
    public static class Y extends RuntimeException {}
    public static class CatchesApart { static void m() { try { shared = null; } catch (X e) { return; } catch (Y e) { return; } } }
    public static class CatchesLater { static void m(B b) { shared = b; try { shared = null; } catch (X e) { return; } } }
    public static class PassesToInstance { static void m(Heir heir, B b, X x) { ((Clones) heir).take(b, x); } }
    public static class StoresInInstance { static void m(B b, C c) { ((A) b).next = c; } }
    public static class Joins { static Object m(boolean f, B b, C c) { A a = f ? b : c; return a; } }
    public static class JoinsInterface { static Object m(boolean f, B b, I i) { return f ? i : b; } }
    public static class JoinsInterfaceLater { static Object m(boolean f, B b, I i) { return f ? b : i; } }
    public static class JoinsInterfaces { static Object m(boolean f, J j, I i) { return f ? i : j; } }
    public static class JoinsObject { static Object m(boolean f, Object o, C c) { return f ? c : o; } }
    public static class JoinsObjectFirst { static Object m(boolean f, Object o, C c) { return f ? o : c; } }
    public static class JoinsArrays { static Object m(boolean f, B[] b, C[] c, int[] n) { Object o = f ? b : c; return f ? o : n; } }
    public static class JoinsArrayAndClass { static Object m(boolean f, B[] b, C c) { return f ? b : c; } }
    public static class JoinsDeadLocals { static void m(boolean f, B b, C c) { if (f) { Object o = b; } else { Object o = c; } } }
    public static class JoinsSeveral { static void m(boolean f, A a, B b, I i, C c, J j) { if (f) { b = null; a = new D(); i = c; Object o = j; } } }
    public static class JoinsAfterChange { static void m(boolean f, B b, C c, I i, Z z) { A a = b; Object o = i; if (f) { a = c; o = z; } } }
    public static class Loops { static void m(B b, C c) { for (A a = b; a != null; a = c) shared = null; } }
    public static class Guards { static void m(B b, C c) { A a = b; try { a = c; shared = null; } finally { shared = null; } } }
    public static class Constructs { static A m(boolean f) { return new B(f ? 1 : 2); } }
    public static class Casts { static Object m(Object o) { return o instanceof B ? (Object) C.class : (Object) new X[1][1]; } }
}
