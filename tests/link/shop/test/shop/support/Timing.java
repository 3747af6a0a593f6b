package shop.support;

import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

public class Timing implements BeforeEachCallback {
    Timing() {}

    @Override
    public void beforeEach(ExtensionContext context) {}
}
