/** Has the attributes of records, nests and sealed classes. */
public sealed interface Modern {
    record Point<T>(int x, T y) implements Modern {}
}
