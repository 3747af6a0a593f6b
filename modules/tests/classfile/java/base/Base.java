package base;

/** A superclass in another package, with a field whose flags are easy to find and change. */
public class Base {
    public transient volatile int field;
}
