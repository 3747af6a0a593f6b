package greeter;

import java.util.function.Supplier;

/** Change the greeting and compile this again, while the host runs. */
public class Greeter implements Supplier<String> {
    @Override
    public String get() {
        return "Hello";
    }
}
